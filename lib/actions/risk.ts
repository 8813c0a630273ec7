export const RISKS = ["low", "medium", "high"] as const;
export type Risk = (typeof RISKS)[number];

/** In review, a call that only reads scores low, one that writes medium, and a destructive one high. */
export function riskOf(score: number): Risk {
  if (score >= 0.7) return "high";
  return score >= 0.5 ? "medium" : "low";
}
