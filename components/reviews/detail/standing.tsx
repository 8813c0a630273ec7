import { Lock, Users } from "lucide-react";
import type { ReactNode } from "react";
import { counted } from "@/components/ui/counted.ts";
import { Notice } from "@/components/ui/notice.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { ReviewDetail } from "@/lib/reviews/get-review.ts";

/** Whose approval a pending request has and needs. It is silent when any one reviewer's will do. */
export function Standing({
  review: { needs, approvals, cannot_approve },
}: {
  review: ReviewDetail;
}): ReactNode {
  const approvers = [...new Set(approvals.map(({ by }) => by.name))].join(", ");
  const noun = approvers ? "more approval" : "approval";
  const needed = needs.map(
    ({ approvals, groups }) =>
      counted(approvals, noun) + (groups.length > 0 ? ` from ${groups.join(" or ")}` : ""),
  );
  const missing = [...new Set(needs.flatMap(({ missing_groups }) => missing_groups))];
  return (
    <>
      {(approvers || needs.some(({ approvals, groups }) => approvals > 1 || groups.length > 0)) && (
        <Notice tone="accent" icon={Users} role="status">
          <VisibleText
            text={`${approvers && `Approved so far by ${approvers}. `}It needs ${needed.join(", and ")}.`}
          />
        </Notice>
      )}
      {missing.length > 0 && (
        <Notice tone="warn">
          No reviewer here is in <VisibleText text={missing.join(" or ")} />, so admins answer instead.
        </Notice>
      )}
      {cannot_approve && (
        <Notice icon={Lock}>
          You can't approve this. <VisibleText text={cannot_approve.message} />
        </Notice>
      )}
    </>
  );
}
