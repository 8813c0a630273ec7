import type { ReactNode } from "react";
import {
  parameter,
  renderProjectPage,
  type ProjectProps,
  type SearchParams,
} from "@/app/_server/render-page.tsx";
import { pack } from "@/components/data/packed.ts";
import { queuePath } from "@/components/data/paths.ts";
import { QUEUE_PAGE_SIZE } from "@/components/reviews/list/listing.ts";
import { VIEW_NAMES, type QueueView } from "@/components/reviews/list/queue-view.ts";
import { ReviewQueue } from "@/components/reviews/review-queue.tsx";
import { listAgents } from "@/lib/pawprints/agents.ts";
import { getReview } from "@/lib/reviews/get-review.ts";
import { listReviews, queueQuery } from "@/lib/reviews/queue.ts";

export const metadata = { title: "Reviews" };

/** A mistyped filter is left out, which shows more of the queue and never less. */
async function viewIn(searchParams: SearchParams): Promise<QueueView> {
  const view: QueueView = {};
  for (const name of VIEW_NAMES) {
    const value = await parameter(searchParams, name);
    if (value && queueQuery.shape[name].safeParse(value).success) view[name] = value;
  }
  return view;
}

export default async function ReviewsPage({
  params,
  searchParams,
}: ProjectProps<{ action?: string[] }> & { searchParams: SearchParams }): Promise<ReactNode> {
  const { project, action } = await params;
  const view = await viewIn(searchParams);
  return renderProjectPage(project, queuePath(project, view, action?.join("/")), async (scope) => {
    const page = await listReviews(scope, { ...queueQuery.parse(view), brief: true, limit: QUEUE_PAGE_SIZE });
    const action_id = action?.join("/") ?? page.items[0]?.action_id;
    const review = action_id ? await getReview(scope, { action_id }) : undefined;
    const isConnected =
      review !== undefined || (await listAgents(scope, {})).items.some(({ seen_at }) => seen_at);
    return <ReviewQueue key={queuePath(project, view)} start={pack({ view, page, review, isConnected })} />;
  });
}
