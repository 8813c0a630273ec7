// The page reads this too.
import type { ActionStatus } from "@/sdk/src/core/action/action.ts";

export const OUTCOMES = ["ran", "open", "declined", "blocked", "failed", "other"] as const;
export type OutcomeName = (typeof OUTCOMES)[number];

export const OUTCOME_OF: Record<ActionStatus, OutcomeName> = {
  completed: "ran",
  released: "ran",
  pending: "open",
  approved: "open",
  running: "open",
  rejected: "declined",
  expired: "declined",
  cancelled: "declined",
  blocked: "blocked",
  failed: "failed",
  in_doubt: "failed",
  simulated: "other",
  unsupported_goal: "other",
};
