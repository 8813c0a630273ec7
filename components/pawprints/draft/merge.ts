import { mergeDigIn } from "node-diff3";
import { NEWLINE, newlineOf } from "@/lib/pawprints/newline.ts";

/** Both sets of changes to `base`. Where they clash, both stay between git's markers, which no Pawprint may hold. */
export function mergeTexts(mine: string, base: string, theirs: string, theirLabel: string): string {
  if (theirs === base || theirs === mine) return mine;
  const lines = (text: string): string[] => text.split(NEWLINE);
  const { result } = mergeDigIn(lines(mine), lines(base), lines(theirs), {
    label: { a: "yours", b: theirLabel },
  });
  return result.join(newlineOf(mine));
}
