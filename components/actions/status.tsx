import {
  Ban,
  CircleCheck,
  CircleSlash,
  CircleX,
  Clock,
  Eraser,
  FlaskConical,
  Play,
  SearchX,
  Send,
  ThumbsDown,
  ThumbsUp,
  TimerOff,
  TriangleAlert,
  Undo2,
  type LucideIcon,
} from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge.tsx";
import type { Tone } from "@/components/ui/tone.ts";
import type { Receipt } from "@/lib/receipts/receipt.ts";
import type { ActionStatus } from "@/sdk/src/core/action/action.ts";

export const STATUSES: Record<
  ActionStatus,
  { label: string; tone: Tone; icon: LucideIcon; meaning: string }
> = {
  pending: { label: "Pending", tone: "accent", icon: Clock, meaning: "It waits for a reviewer." },
  approved: {
    label: "Approved",
    tone: "good",
    icon: ThumbsUp,
    meaning: "It runs when the agent picks it up.",
  },
  running: { label: "Running", tone: "accent", icon: Play, meaning: "The agent is running it." },
  in_doubt: {
    label: "In doubt",
    tone: "warn",
    icon: TriangleAlert,
    meaning: "It started, but nobody knows whether it took effect.",
  },
  completed: { label: "Completed", tone: "good", icon: CircleCheck, meaning: "It has run." },
  failed: { label: "Failed", tone: "bad", icon: CircleX, meaning: "It started, and did not succeed." },
  blocked: { label: "Blocked", tone: "bad", icon: Ban, meaning: "It was refused, and did not run." },
  rejected: { label: "Rejected", tone: "bad", icon: ThumbsDown, meaning: "It will not run." },
  expired: {
    label: "Expired",
    tone: "neutral",
    icon: TimerOff,
    meaning: "Its time ran out, so it will not run.",
  },
  cancelled: { label: "Cancelled", tone: "neutral", icon: CircleSlash, meaning: "The agent withdrew it." },
  released: {
    label: "Released",
    tone: "good",
    icon: Send,
    meaning: "It was let through, to run outside Pawly.",
  },
  simulated: {
    label: "Simulated",
    tone: "neutral",
    icon: FlaskConical,
    meaning: "It was a trial, so nothing ran.",
  },
  unsupported_goal: {
    label: "Unsupported goal",
    tone: "neutral",
    icon: SearchX,
    meaning: "No capability clearly fitted the goal.",
  },
};

export function StatusBadge({ status }: { status: ActionStatus }): ReactNode {
  const { label, tone, icon } = STATUSES[status];
  return (
    <Badge tone={tone} icon={icon}>
      {label}
    </Badge>
  );
}

export const UNDO_MARKS = {
  started: { label: "Undo started", tone: "warn", icon: Undo2 },
  completed: { label: "Undone", tone: "neutral", icon: Undo2 },
  failed: { label: "Undo failed", tone: "bad", icon: Undo2 },
} as const;

/** What befell it after it ended, which its status doesn't tell. */
export function Marks({ receipt: { undo, erased } }: { receipt: Receipt }): ReactNode {
  const mark = undo && UNDO_MARKS[undo.status];
  return (
    <>
      {mark && (
        <Badge tone={mark.tone} icon={mark.icon}>
          {mark.label}
        </Badge>
      )}
      {erased && <Badge icon={Eraser}>Erased</Badge>}
    </>
  );
}
