import type { ReactNode } from "react";
import { codePointsOf, splitAtHidden } from "@/lib/platform/hidden-characters.ts";

/** Past this many, marks are written as plain text: an element for each would stall the page. */
const MOST_MARKS = 2_000;

/** Someone else's text, with nothing in it hidden and no effect on the text around it. */
export function VisibleText({ text }: { text: string }): ReactNode {
  const pieces = splitAtHidden(text);
  const shown =
    pieces.length > MOST_MARKS
      ? pieces.map((piece, place) => (place % 2 ? `⟨${codePointsOf(piece)}⟩` : withBreaks(piece))).join("")
      : pieces.map((piece, place) => (place % 2 ? <Mark key={place} hidden={piece} /> : withBreaks(piece)));
  return <bdi dir="ltr">{shown}</bdi>;
}

/** A line break can start a second command, and blank lines can push it out of sight. */
function withBreaks(text: string): string {
  return text.replaceAll("\n", "↵\n").replaceAll("\t", "⇥\t");
}

function Mark({ hidden }: { hidden: string }): ReactNode {
  return (
    <mark
      title="An invisible or control character"
      className="mx-px rounded-sm bg-warn-soft px-1 font-mono text-[max(11px,0.7em)] font-medium text-warn ring-1 ring-warn/40 ring-inset"
    >
      {codePointsOf(hidden)}
    </mark>
  );
}
