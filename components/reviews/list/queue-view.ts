import { RISKS } from "@/lib/actions/risk.ts";

/** The filters and the order, as the address and the API both spell them. */
export type QueueView = Partial<Record<(typeof VIEW_NAMES)[number], string>>;

export const VIEW_NAMES = ["mine", "status", "agent", "capability", "risk", "order"] as const;

export const RISK_CHOICES = RISKS.toReversed();

export function isFiltered(view: QueueView): boolean {
  return VIEW_NAMES.some((name) => name !== "order" && view[name]);
}
