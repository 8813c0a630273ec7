import clsx from "clsx";
import type { ReactNode } from "react";
import { DecidedBy } from "@/components/pawprints/history/decided-by.tsx";
import { Section } from "@/components/ui/page.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { Receipt } from "@/lib/receipts/receipt.ts";
import type { Story } from "@/lib/receipts/story.ts";
import type { Reason } from "@/sdk/src/core/policy/decision.ts";

const TITLES = {
  allow: "Why it was allowed",
  require_approval: "Why it stopped",
  deny: "Why it was refused",
};

interface ReasonsProps {
  receipt: Receipt;
  excerpts?: Story["excerpts"];
}

/** An agent's file and its published Pawprint often have the same entry, which is one reason to a reader. */
function withTwinsJoined(reasons: Reason[]): { reason: Reason; twins: Reason[] }[] {
  const joined = new Map<string, { reason: Reason; twins: Reason[] }>();
  for (const reason of reasons) {
    const key = JSON.stringify([reason.message, reason.entry, reason.approvals, reason.reviewers]);
    if (joined.has(key)) joined.get(key)?.twins.push(reason);
    else joined.set(key, { reason, twins: [] });
  }
  return [...joined.values()];
}

/** The reasons that decided. An `auto` entry that a stricter one overruled would only distract. */
export function Reasons({ receipt, excerpts = [] }: ReasonsProps): ReactNode {
  const { decision } = receipt;
  const deciding = decision.reasons.filter(({ effect }) => effect === decision.decision);
  return (
    <Section title={TITLES[decision.decision]}>
      <ul className="card divide-y wrap-anywhere *:px-3 *:py-2">
        {withTwinsJoined(deciding).map(({ reason, twins }, place) => (
          <ReasonItem
            key={place}
            receipt={receipt}
            reason={reason}
            twins={twins}
            source={
              excerpts.find(({ origin, line }) => origin === reason.origin && line === reason.line)?.lines
            }
          />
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

function ReasonItem({
  receipt,
  reason,
  twins,
  source,
}: {
  receipt: Receipt;
  reason: Reason;
  twins: Reason[];
  source?: Story["excerpts"][number]["lines"];
}): ReactNode {
  const { message, line, entry, approvals = 1, reviewers } = reason;
  return (
    <li>
      <VisibleText text={message} />
      {source && (
        <code className="my-1 block overflow-clip rounded bg-canvas py-1 text-xs leading-5">
          {source.map((each) => (
            <span
              key={each.line}
              aria-current={each.line === line || undefined}
              className={clsx(
                "flex gap-3 border-l-2 px-2",
                each.line === line ? "border-accent bg-accent-soft" : "border-transparent text-muted",
              )}
            >
              <span className="w-[3ch] shrink-0 text-right whitespace-nowrap text-muted select-none">
                {each.line}
              </span>
              <span className="min-w-0 whitespace-pre-wrap">
                <VisibleText text={each.text} />
              </span>
            </span>
          ))}
        </code>
      )}
      <div className="flex flex-wrap gap-x-3 text-xs leading-5 text-muted">
        {[reason, ...twins].map(
          ({ origin = "file", line }, place) =>
            line !== undefined && (
              <DecidedBy key={place} receipt={receipt} origin={origin} line={line}>
                {origin === "published" ? "Published Pawprint" : "Pawprint"}, line {line}
              </DecidedBy>
            ),
        )}
        {entry && !source && (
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
