import type { Page } from "@/lib/platform/fields.ts";
import type { Attention } from "./workspace.ts";

/** Actions in doubt are counted by listing them, so only this far. */
export const IN_DOUBT_QUERY = { q: "status:in_doubt", limit: 9 };

export function attentionOf({ total }: { total: number }, inDoubt: Page<unknown>): Attention {
  return { pending: total, inDoubt: inDoubt.items.length, moreInDoubt: inDoubt.next_cursor !== null };
}

export function inDoubtCount({ inDoubt, moreInDoubt }: Attention): string {
  return `${inDoubt}${moreInDoubt ? "+" : ""}`;
}
