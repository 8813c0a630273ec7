import type { Rules } from "@/sdk/src/core/action/rules.ts";
import type { PawprintOrigin } from "@/sdk/src/core/policy/decision.ts";
import { NEWLINE } from "./newline.ts";

const LONGEST_LINE = 400;

/** A line of a Pawprint and those around it, as a page may show them. */
export function sourceLines(
  { sources, shield }: Rules,
  origin: PawprintOrigin,
  line: number,
  around = 0,
): { line: number; text: string }[] {
  const first = Math.max(1, line - around);
  const texts = sources[origin]?.pawprint.source.split(NEWLINE, line + around).slice(first - 1) ?? [];
  return texts.map((text, at) => ({ line: first + at, text: shield.maskText(text).slice(0, LONGEST_LINE) }));
}
