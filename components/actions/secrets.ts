import type { Receipt } from "@/lib/receipts/receipt.ts";
import type { LiteralPlaceholder, MaskedSecret } from "@/sdk/src/core/call.ts";

/** What a placeholder in a call stands for: a masked secret, or only its own text. */
export type Mark = MaskedSecret | LiteralPlaceholder;

/** The marks under one field, with paths that start inside it. A literal one holds for a whole argument. */
export function secretsIn<Each extends Mark>(marks: readonly Each[], step: string | number): Each[] {
  return marks
    .filter((mark) => mark.path[0] === step || ("text" in mark && mark.path.length === 0))
    .map((mark) => ({ ...mark, path: mark.path.slice(1) }));
}

export function marksIn({ secrets, placeholders }: Receipt, part: "args" | "objective"): Mark[] {
  return secretsIn([...secrets, ...placeholders], part);
}
