import clsx from "clsx";
import { Ban, CircleCheck, Hand, Minus, ThumbsDown, ThumbsUp, Ticket, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { STATUSES, UNDO_MARKS } from "@/components/actions/status.tsx";
import { PROOF_STATES } from "@/components/ledger/proof-section.tsx";
import { counted } from "@/components/ui/counted.ts";
import { elapsed } from "@/components/ui/quantities.ts";
import { TONES, type Tone } from "@/components/ui/tone.ts";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { ReceiptDetail } from "@/lib/receipts/get-receipt.ts";
import { lapsedAnswers } from "./lapsed.ts";

interface Step {
  label: string;
  tone: Tone;
  icon: LucideIcon;
  details: (string | false | undefined)[];
}

const EFFECTS = {
  allow: { label: "Allowed", tone: "good", icon: CircleCheck },
  require_approval: { label: "Needed approval", tone: "accent", icon: Hand },
  deny: { label: "Refused", tone: "bad", icon: Ban },
} as const;

function policyStep({ decision, policy }: ReceiptDetail): Step {
  const deciding = decision.reasons.filter(({ effect }) => effect === decision.decision);
  const [first] = deciding;
  const version = first?.origin === "published" ? `Version ${policy?.published}` : "The agent's file";
  return {
    ...EFFECTS[decision.decision],
    details: [
      first && (first.entry ?? first.message),
      first?.line !== undefined &&
        `${version}, line ${first.line}${deciding.length > 1 ? `, and ${deciding.length - 1} more` : ""}`,
    ],
  };
}

function peopleStep(receipt: ReceiptDetail): Step {
  const { answers, edits, grant, status, erased, timeline, timings } = receipt;
  const none = { tone: "neutral", icon: Minus } as const;
  if (erased) return { ...none, label: "Erased", details: ["Any names are gone."] };
  if (grant)
    return { label: "Standing grant", tone: "good", icon: Ticket, details: [`From ${grant.by.name}`] };
  const namesOf = (list: typeof answers): string | false =>
    list.some(({ by }) => by) && `By ${[...new Set(list.flatMap(({ by }) => by?.name ?? []))].join(" and ")}`;
  const took = timings.to_decision_ms !== undefined && `After ${elapsed(timings.to_decision_ms)}`;
  if (status === "rejected")
    return { label: "Rejected", tone: "bad", icon: ThumbsDown, details: [namesOf(answers.slice(-1)), took] };
  const lapsed = lapsedAnswers(receipt);
  const standing = answers.filter((answer) => !lapsed.includes(answer));
  const last = timeline.findLast(({ type }) => type === "approved" || type === "review_requested");
  if (last?.type === "approved") {
    const label = edits.length > 0 ? "Edited and approved" : "Approved";
    return {
      label,
      tone: "good",
      icon: ThumbsUp,
      details: [namesOf(standing) || "On the agent's word", took],
    };
  }
  const settler = timeline.find(({ type }) => type === "settled")?.actor;
  if (!last && settler) return { ...none, label: "Settled afterwards", details: [`By ${settler.name}`] };
  if (!last) return { ...none, label: "Nobody was asked", details: [] };
  const label = status === "pending" ? "Waiting" : "Not approved";
  return {
    ...none,
    label,
    details: [standing.length > 0 && `${counted(standing.length, "approval")} given`, namesOf(standing)],
  };
}

function outcomeStep({ status, outcome, undo, timeline, timings }: ReceiptDetail): Step {
  const { label, meaning, ...look } = STATUSES[status];
  const settler = timeline.find(({ type }) => type === "settled")?.actor;
  const mark = undo && UNDO_MARKS[undo.status];
  return {
    ...(mark ?? look),
    label: mark ? `${label}, then ${mark.label.toLowerCase()}` : label,
    details: [
      settler ? `On the word of ${settler.name}` : (outcome?.error?.message ?? meaning),
      timings.running_ms !== undefined && `Ran for ${elapsed(timings.running_ms)}`,
    ],
  };
}

/** The whole story in four steps. The sections below it are the evidence. */
export function Summary({ receipt }: { receipt: ReceiptDetail }): ReactNode {
  const proof = PROOF_STATES[receipt.proof.state];
  const steps: Record<string, Step> = {
    Policy: policyStep(receipt),
    People: peopleStep(receipt),
    Outcome: outcomeStep(receipt),
    Ledger: { ...proof, details: [proof.meaning] },
  };
  return (
    <section aria-label="Summary">
      <dl className="card grid grid-cols-2 gap-px overflow-clip bg-line lg:grid-cols-4">
        {Object.entries(steps).map(([name, { label, tone, icon: Icon, details }]) => (
          <div key={name} className="min-w-0 space-y-1 bg-surface p-3 wrap-anywhere">
            <dt className="text-xs text-muted">{name}</dt>
            <dd className="flex items-start gap-1.5 font-semibold">
              <span className={clsx("rounded-full p-0.75", TONES[tone])}>
                <Icon className="size-3.5" />
              </span>
              {label}
            </dd>
            {details.map(
              (text, place) =>
                text && (
                  <dd key={place} className="line-clamp-5 text-xs text-muted">
                    <VisibleText text={text.slice(0, 300)} />
                  </dd>
                ),
            )}
          </div>
        ))}
      </dl>
    </section>
  );
}
