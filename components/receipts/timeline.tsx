import clsx from "clsx";
import type { ReactNode } from "react";
import { STATUSES } from "@/components/actions/status.tsx";
import { GrantTerms } from "@/components/grants/grant-terms.tsx";
import { Section } from "@/components/ui/page.tsx";
import { elapsed } from "@/components/ui/quantities.ts";
import { Time } from "@/components/ui/time.tsx";
import { TONES } from "@/components/ui/tone.ts";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { TimelineEvent } from "@/lib/receipts/get-receipt.ts";
import type { EventType } from "@/sdk/src/core/action/event.ts";

const LABELS: Record<Exclude<EventType, "settled">, string> = {
  blocked: "Blocked",
  simulated: "Simulated",
  unsupported_goal: "No capability fitted",
  review_requested: "Review requested",
  edited: "Arguments edited",
  escalated: "Escalated",
  commented: "Comment",
  grant_made: "Standing grant made",
  approval_added: "One approval given",
  approved: "Approved",
  rejected: "Rejected",
  expired: "Expired",
  cancelled: "Cancelled",
  started: "Started",
  released: "Released to run outside",
  not_started: "Given back unstarted",
  completed: "Completed",
  failed: "Failed",
  in_doubt: "Outcome unknown",
  late_outcome: "Outcome reported late",
  undo_started: "Undo started",
  undone: "Undone",
  undo_failed: "Undo failed",
};

/** An undo leaves the action's status as it was, so its steps borrow their icons. */
const UNDO_LOOKS: Partial<Record<EventType, TimelineEvent["status"]>> = {
  undo_started: "running",
  undone: "cancelled",
  undo_failed: "failed",
};

function labelOf({ type, status }: TimelineEvent): string {
  if (type !== "settled") return LABELS[type];
  return status === "completed" ? "Settled as happened" : "Settled as not happened";
}

function remarkOf({ type, data }: TimelineEvent): string | undefined {
  const { answer, edits, outcome, comment, escalations = [] } = data;
  if (comment) return `“${comment}”`;
  if (type === "escalated")
    return `To ${escalations.flatMap(({ to, done }) => (done ? to : [])).join(" and ")}`;
  if (answer?.note) return `“${answer.note}”`;
  if (edits) return `Changed ${Object.keys(edits).join(", ")}`;
  return outcome?.duration_ms === undefined ? undefined : `Took ${elapsed(outcome.duration_ms)}`;
}

export function Timeline({ events }: { events: TimelineEvent[] }): ReactNode {
  return (
    <Section title="Timeline">
      <ol className="pt-1">
        {events.map((event) => {
          const { icon: Icon, tone } = STATUSES[UNDO_LOOKS[event.type] ?? event.status];
          const remark = remarkOf(event);
          const grant = event.data.grant ?? event.data.grant_made;
          return (
            <li key={event.seq} className="group flex gap-3">
              <div className="flex flex-col items-center">
                <span className={clsx("rounded-full p-1.25", TONES[tone])}>
                  <Icon className="size-3.5" />
                </span>
                <span className="flex-1 border-l group-last:hidden" />
              </div>
              <div className="min-w-0 flex-1 pt-0.5 pb-4 wrap-anywhere group-last:pb-0">
                <p>
                  <span className="font-medium">{labelOf(event)}</span>
                  {event.actor && (
                    <>
                      {" "}
                      by <VisibleText text={event.actor.name} />
                    </>
                  )}
                </p>
                {remark && (
                  <p className="whitespace-pre-wrap">
                    <VisibleText text={remark} />
                  </p>
                )}
                {event.data.grant && <p>Under a standing grant</p>}
                {grant && <GrantTerms terms={grant} />}
                <p className="text-xs leading-5 text-muted">
                  <Time at={event.at} precise />
                  {event.source === "agent" && " · reported by the agent"}
                  {event.source === "import" && " · imported"}
                </p>
              </div>
            </li>
          );
        })}
      </ol>
    </Section>
  );
}
