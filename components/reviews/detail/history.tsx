import type { ReactNode } from "react";
import { Headline } from "@/components/actions/headline.tsx";
import { StatusBadge } from "@/components/actions/status.tsx";
import { projectPath } from "@/components/data/paths.ts";
import { Link } from "@/components/ui/link.tsx";
import { Section } from "@/components/ui/page.tsx";
import { Time } from "@/components/ui/time.tsx";
import type { Receipt } from "@/lib/receipts/receipt.ts";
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
  const list = (receipts: Receipt[]): ReactNode =>
    receipts.length > 0 && (
      <ul className="-mx-2">
        {receipts.map((receipt) => (
          <li key={receipt.action_id}>
            <Link
              href={projectPath(projectId, "receipts", receipt.action_id)}
              className="flex h-7 items-center gap-2 rounded px-2 hover:bg-hover"
            >
              <span className="flex-1 truncate">
                <Headline receipt={receipt} />
              </span>
              <span className="text-xs text-muted">
                <Time at={receipt.created_at} />
              </span>
              <StatusBadge status={receipt.status} />
            </Link>
          </li>
        ))}
      </ul>
    );
  const where = run_id === undefined ? "from this agent" : "in this run";
  return (
    <>
      <Section
        title="Just before"
        hint={before.length > 0 ? `The latest actions ${where}, newest first.` : `Nothing recent ${where}.`}
      >
        {list(before)}
      </Section>
      <Section
        title="Like requests"
        hint={
          results.length > 0
            ? `${results.join(", ")}.`
            : "None has been decided yet for this agent and capability."
        }
      >
        {list(like.latest)}
      </Section>
    </>
  );
}
