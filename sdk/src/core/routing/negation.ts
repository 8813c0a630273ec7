import type { Term } from "./terms.ts";

const OTHER_NEGATIONS =
  /\b(?:instead of|rather than|avoid|refrain from|hold off|except|nicht|keine?n?|pas|nunca)\b|(?<![a-zа-я])(?:não|не)(?![a-zа-я])|不[要用想需能可必得]?|无[需须]|请勿|禁止|拒绝|(?<![特分区类级性识个告差])[别別]|อย่า|ไม่|ห้าม/gi;
const DENIED_AFTERWARDS =
  /\bnot (?:to )?(?:be\b|been\b|needed|necessary|required|wanted|allowed|permitted|approved|authori[sz]ed|possible)|\b(?:unnecessary|unwanted|forbidden|prohibited)\s*$|\b(?:nicht|not|pas)\s*$|ない|ません|禁止|不要(?:です|\s*$)|지\s?[마말]|않|금지/i;
const MAY_NEGATE = /\b(?:n[oeiu]|un[nw]|inst|rath|avoid|refr|hold|exce|kein|pas|witho|forb|proh)|[^ -~]/i;
const BARE_NEGATION_AT_END = /\b(?:not|never)\s*$/i;

/** A cheap test that spares most goals the others. */
export function mayNegate(text: string): boolean {
  return MAY_NEGATE.test(text);
}

/** Every way to say no becomes the word `not`. */
export function withPlainNegations(clause: string): string {
  return clause.replace(OTHER_NEGATIONS, " not ");
}

/** The negation follows what it denies: "a refund is not needed", and as a rule in Japanese and Korean. */
export function isDeniedAfterwards(clause: string): boolean {
  return DENIED_AFTERWARDS.test(clause);
}

/** Whether the previous clause's negation reaches `parts[index]`. Clauses and their joints alternate in `parts`. */
export function continuesNegation(parts: string[], index: number, first: Term | undefined): boolean {
  const joint = parts[index - 1]?.toLowerCase();
  if (joint === "or") return true;
  // "do not refund and delete", but not "it did not arrive and I want a refund".
  if (joint === "and") return first?.filler === false;
  if (joint !== "," && joint !== ":") return false;
  // A list, as in "never edit, move or delete"; or an aside, as in "do not, for now, refund".
  const isList = !first || parts.slice(index + 1, index + 6).includes("or");
  return isList || parts.slice(Math.max(0, index - 4), index).some((part) => BARE_NEGATION_AT_END.test(part));
}
