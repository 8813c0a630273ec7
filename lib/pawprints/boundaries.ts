import type { Boundary, BoundaryEntry } from "@/sdk/src/core/pawprint/pawprint.ts";

/** From the loosest to the strictest. */
export const BOUNDARIES = ["auto", "ask_first", "never"] as const satisfies Boundary[];

/** What each does to a call, to end a sentence that starts with the capability. */
export const VERDICTS: Record<Boundary, string> = {
  auto: "runs",
  ask_first: "needs review",
  never: "is refused",
};

export function isStricter(one: Boundary, other: Boundary): boolean {
  return BOUNDARIES.indexOf(one) > BOUNDARIES.indexOf(other);
}

/** On one line; empty for an entry that has none. */
export function conditionOf({ when }: BoundaryEntry): string {
  return when?.text.replace(/\s+/g, " ") ?? "";
}
