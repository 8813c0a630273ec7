import type { ReactNode } from "react";
import { ActionList } from "@/components/actions/action-list.tsx";
import { Section } from "@/components/ui/page.tsx";
import type { ReviewDetail } from "@/lib/reviews/get-review.ts";

export function History({
  projectId,
  review: { before, like, run_id },
}: {
  projectId: string;
  review: ReviewDetail;
}): ReactNode {
  const results = Object.entries(like.counts).flatMap(([result, count]) =>
    count > 0 ? `${count} ${result}` : [],
  );
  const where = run_id === undefined ? "from this agent" : "in this run";
  return (
    <>
      <Section
        title="Just before"
        hint={before.length > 0 ? `The latest actions ${where}, newest first.` : `Nothing recent ${where}.`}
      >
        <ActionList projectId={projectId} receipts={before} />
      </Section>
      <Section
        title="Like requests"
        hint={
          results.length > 0
            ? `${results.join(", ")}.`
            : "None has been decided yet for this agent and capability."
        }
      >
        <ActionList projectId={projectId} receipts={like.latest} />
      </Section>
    </>
  );
}
