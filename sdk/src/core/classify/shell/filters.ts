// The languages of sed and awk, which only print unless a script says otherwise.
import { UNKNOWN } from "../places.ts";
import type { RiskLevel } from "../verbs.ts";

/** Text up to and including the delimiter that `mark` matches. */
const upTo = (mark: string): string => String.raw`(?:\\[^]|(?!${mark})[^\\])*${mark}`;
const ADDRESS = String.raw`[\s;{}!,$~+\d\ufffd]+|/${upTo("/")}[IM]*|\\(?<start>.)${upTo(String.raw`\k<start>`)}[IM]*`;
const REPLACES = String.raw`[sy](?<mark>[^\\\n])${upTo(String.raw`\k<mark>`).repeat(2)}[gpiImM\d]*`;
const TAKES_TEXT = String.raw`[aic](?:\\[^]|[^\\\n])*|[#rR].*|[:btT][^;\n]*`;
/** One harmless piece of a script. What follows the last one is a command that writes, runs, or isn't known. */
const SED_PIECE = new RegExp(`${ADDRESS}|${REPLACES}|${TAKES_TEXT}|[=dDFgGhHlnNpPqQxz]`, "y");

export function levelOfSed(script: string): RiskLevel | undefined {
  let end = (SED_PIECE.lastIndex = 0);
  while (SED_PIECE.test(script)) end = SED_PIECE.lastIndex;
  if (script[end] === "e") return "destructive";
  return end < script.length || script === UNKNOWN ? "cautious" : undefined;
}

const AWK_RUNS = /\bsystem\s*\(|\|&?\s*getline|\|\s*"(?:\S*sh|xargs|rm)\b/;
/** Strings, and patterns where no division could stand. */
const AWK_LITERAL = /"(?:\\.|[^"\\\n])*"?|(?<=^|[~(,!&|{};\n] ?)\/(?:\\.|[^/\\\n])+\//g;
const AWK_WRITES = /\bprintf?\b[^;}\n]{0,999}>|(?<!\|)\|(?!\|)|@/;

export function levelOfAwk(script: string): RiskLevel | undefined {
  if (AWK_RUNS.test(script)) return "destructive";
  // Within brackets, `>` compares.
  const code = script
    .replace(AWK_LITERAL, '""')
    .replace(/\([^(){};]*\)/g, (group) => group.replaceAll(">", ""));
  return script === UNKNOWN || AWK_WRITES.test(code) ? "cautious" : undefined;
}
