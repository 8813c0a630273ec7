// The pages read this too.
import type { Receipt } from "./receipt.ts";

/** Those whose approval counts, and whoever had the last word. */
export function answerersOf({ approvals, answer }: Receipt): string[] {
  return [...new Set([...approvals, answer].flatMap((given) => given?.by?.name ?? []))];
}
