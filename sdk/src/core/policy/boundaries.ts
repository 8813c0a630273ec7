import type { Boundary, BoundaryEntry } from "../pawprint/pawprint.ts";
import { matchesPhrase } from "../text/words.ts";
import type { Expression } from "./cel/expression.ts";
import type { Effect, Reason } from "./decision.ts";
import type { Findings } from "./findings.ts";
import { isBare, nameKey } from "./names.ts";
import type { NearMiss } from "./near-misses.ts";
import type { Coverage, Match, Rulebook } from "./rulebook.ts";
import type { Scope } from "./scope.ts";

export const EFFECTS: Record<Boundary, Effect> = {
  auto: "allow",
  ask_first: "require_approval",
  never: "deny",
};

const WORDING: Record<Boundary, { code: string; verdict: string }> = {
  auto: { code: "allow_within_boundaries", verdict: "runs without review" },
  ask_first: { code: "boundary_ask_first", verdict: "needs review" },
  never: { code: "boundary_never", verdict: "is never allowed" },
};

interface Rule {
  condition: Expression<"condition"> | undefined;
  reason: Reason;
  replacesDefault: boolean;
  expiresAfterMs: number;
}

/** The entries, default and handoff of one Pawprint, prepared for one capability. */
export class Boundaries {
  readonly #rules: Rule[];
  readonly #fallback: Reason;
  readonly #handoffs: { phrase: string; reason: Reason }[];

  constructor(book: Rulebook, coverage: Coverage, capability: string) {
    const respellings = coverage.spellings.filter((each) => each !== capability);
    this.#rules = [
      ...coverage.matches.map((match) => toRule(book, match, respellings)),
      ...book.nearMisses(capability).flatMap((miss) => nearMissRules(book, miss)),
    ];
    this.#fallback = defaultReason(book, capability);
    this.#handoffs = handoffsOf(book);
  }

  /** Whether every call is refused, whatever its arguments. */
  get forbidAll(): boolean {
    const rules = this.#rules;
    if (rules.some(({ condition, reason }) => reason.effect === "deny" && !condition)) return true;
    const hasWayIn = rules.some(({ reason, replacesDefault }) => replacesDefault && reason.effect !== "deny");
    return this.#fallback.effect === "deny" && !hasWayIn;
  }

  /** Adds what matches, and returns the shortest expiry that a matching entry sets. */
  judge(scope: Scope, findings: Findings): number {
    let isCovered = false;
    let expiresAfterMs = Infinity;
    let skipped = "";
    for (const rule of this.#rules) {
      const { condition, reason } = rule;
      const result = condition === undefined || condition(scope);
      if (result === false) continue;
      if (result === true) findings.addPrepared(reason);
      else if (reason.effect === "allow") {
        skipped += ` The auto entry on line ${reason.line} could not be checked: ${result.why}.`;
        continue;
      } else {
        const message = `${reason.message} This counts as met, because it could not be checked: ${result.why}.`;
        findings.add({ ...reason, message });
      }
      isCovered ||= rule.replacesDefault;
      expiresAfterMs = Math.min(expiresAfterMs, rule.expiresAfterMs);
    }

    if (!isCovered) {
      if (skipped) findings.add({ ...this.#fallback, message: this.#fallback.message + skipped });
      else findings.addPrepared(this.#fallback);
    }
    if (scope.objective) {
      for (const { phrase, reason } of this.#handoffs) {
        if (matchesPhrase(scope.objective, phrase)) findings.addPrepared(reason);
      }
    }
    return expiresAfterMs;
  }
}

/** A bare `"*"` under `ask_first` never loosens `default: never`. */
export function replacesDefault({ pawprint }: Rulebook, { entry, parts }: Match): boolean {
  return !(entry.boundary === "ask_first" && isBare(parts) && pawprint.default === "never");
}

function toRule(book: Rulebook, match: Match, respellings: readonly string[]): Rule {
  const { entry, name, parts } = match;
  const { boundary, when, approvals, reviewers } = entry;
  const { code, verdict } = WORDING[boundary];
  const condition = when?.text.replace(/\s+/g, " ");
  const suffix = condition ? ` when ${condition}` : "";
  const subject = isBare(parts) ? "A call" : name.text;
  return {
    condition: conditionOf(book, entry, respellings),
    reason: Object.freeze({
      code,
      effect: EFFECTS[boundary],
      message: entry.reason ? asSentence(entry.reason) : `${subject} ${verdict}${suffix}.`,
      key: JSON.stringify([boundary, parts.join("*"), condition ?? "", approvals ?? 1, reviewers ?? ""]),
      origin: book.origin,
      line: entry.line,
      entry: `${boundary}: ${name.text}${suffix}`,
      ...(approvals !== undefined && { approvals }),
      ...(reviewers !== undefined && { reviewers }),
    }),
    replacesDefault: replacesDefault(book, match),
    expiresAfterMs: entry.expiresAfterMs ?? Infinity,
  };
}

/** `DELETE_USER` gets the entries of `delete_user`, so it must not get around `capability.startsWith("delete")`. */
function conditionOf(
  book: Rulebook,
  { boundary, when }: BoundaryEntry,
  respellings: readonly string[],
): Rule["condition"] {
  const condition = when && book.expression(when, "condition");
  if (!condition || respellings.length === 0 || !when.text.includes("capability")) return condition;
  const isRestricting = boundary !== "auto";
  return (scope) => {
    const results = [scope, ...respellings.map((name) => scope.speltAs(name))].map(condition);
    // The stricter result stands: a restriction holds for any spelling, and a permission needs them all.
    return results.find((result) => result !== !isRestricting) ?? !isRestricting;
  };
}

/** Every call asks. One that meets the entry's condition also needs the people that the entry wants. */
function nearMissRules(book: Rulebook, { at, rule, message, fix, entry }: NearMiss): Rule[] {
  const { approvals, reviewers, when, expiresAfterMs = Infinity } = entry ?? {};
  const reason: Reason = Object.freeze({
    code: "near_miss",
    effect: "require_approval",
    message: `${message} ${fix}`,
    key: `near_miss:${message}`,
    origin: book.origin,
    line: at.line,
    entry: `${rule}: ${at.text}`,
  });
  const always: Rule = { condition: undefined, reason, replacesDefault: false, expiresAfterMs };
  if (approvals === undefined && reviewers === undefined) return [always];
  const demanding: Reason = Object.freeze({
    ...reason,
    message: `The review requirements of the entry for "${at.text}" apply.`,
    key: JSON.stringify([reason.key, approvals ?? 1, reviewers ?? ""]),
    approvals,
    reviewers,
  });
  return [always, { ...always, condition: when && book.expression(when, "condition"), reason: demanding }];
}

function defaultReason({ pawprint, origin }: Rulebook, capability: string): Reason {
  const boundary = pawprint.default;
  return Object.freeze({
    code: boundary === "auto" ? WORDING.auto.code : "capability_mismatch",
    effect: EFFECTS[boundary],
    message: `No entry covers this call of ${capability}, and by default it ${WORDING[boundary].verdict}.`,
    key: `default:${boundary}`,
    origin,
    ...(pawprint.defaultLine !== undefined && { line: pawprint.defaultLine }),
    entry: `default: ${boundary}`,
  });
}

function handoffsOf({ pawprint, origin }: Rulebook): { phrase: string; reason: Reason }[] {
  const { to, when } = pawprint.handoff;
  return when.map(({ text, line }) => ({
    phrase: text,
    reason: Object.freeze({
      code: "handoff_triggered",
      effect: "require_approval",
      message: `The goal matches "${text}", which goes to ${to ?? "a reviewer"}.`,
      key: JSON.stringify(["handoff", nameKey(text), to ?? ""]),
      origin,
      line,
      entry: `handoff: ${text}`,
      ...(to !== undefined && { reviewers: to }),
    }),
  }));
}

function asSentence(text: string): string {
  return /[.!?。]$/.test(text) ? text : `${text}.`;
}
