import type { ReactNode } from "react";
import { renderProjectPage, type ProjectProps } from "@/app/_server/render-page.tsx";
import { pack } from "@/components/data/packed.ts";
import { projectPath } from "@/components/data/paths.ts";
import { QUEUE_PAGE_SIZE } from "@/components/reviews/read-queue.ts";
import { ReviewQueue } from "@/components/reviews/review-queue.tsx";
import { getReview } from "@/lib/reviews/get-review.ts";
import { listReviews } from "@/lib/reviews/queue.ts";

export const metadata = { title: "Reviews" };

export default async function ReviewsPage({
  params,
}: ProjectProps<{ action?: string[] }>): Promise<ReactNode> {
  const { project, action = [] } = await params;
  return renderProjectPage(project, projectPath(project, "reviews", ...action), async (scope) => {
    const linked = action.length > 0 ? await getReview(scope, { action_id: action.join("/") }) : undefined;
    return (
      <ReviewQueue start={pack({ page: await listReviews(scope, { limit: QUEUE_PAGE_SIZE }), linked })} />
    );
  });
}
