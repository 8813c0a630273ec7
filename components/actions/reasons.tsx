import type { ReactNode } from "react";
import { Section } from "@/components/ui/page.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { Decision, Reason } from "@/sdk/src/core/policy/decision.ts";

const TITLES = {
  allow: "Why it was allowed",
  require_approval: "Why it stopped",
  deny: "Why it was refused",
};

/** The reasons that decided. An `auto` entry that a stricter one overruled would only distract. */
export function Reasons({ decision }: { decision: Decision }): ReactNode {
  const deciding = decision.reasons.filter(({ effect }) => effect === decision.decision);
  return (
    <Section title={TITLES[decision.decision]}>
      <ul className="card divide-y wrap-anywhere *:px-3 *:py-2">
        {deciding.map((reason, place) => (
          <ReasonItem key={place} reason={reason} />
        ))}
        {deciding.length === 0 && (
          <li>
            <VisibleText text={decision.message} />
          </li>
        )}
      </ul>
    </Section>
  );
}

function ReasonItem({ reason }: { reason: Reason }): ReactNode {
  const { message, origin, line, entry, approvals = 1, reviewers } = reason;
  return (
    <li>
      <VisibleText text={message} />
      <div className="flex flex-wrap gap-x-3 text-xs leading-5 text-muted">
        {line !== undefined && (
          <span>
            {origin === "published" ? "Published Pawprint" : "Pawprint"}, line {line}
          </span>
        )}
        {entry && (
          <code>
            <VisibleText text={entry} />
          </code>
        )}
        {approvals > 1 && <span>Needs {approvals} people</span>}
        {reviewers && (
          <span>
            For <VisibleText text={reviewers} />
          </span>
        )}
      </div>
    </li>
  );
}
