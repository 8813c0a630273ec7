import type { Action } from "@/sdk/src/core/action/action.ts";
import { maskRecordedCall } from "@/sdk/src/core/gate/masking.ts";
import type { Pawprint } from "@/sdk/src/core/pawprint/pawprint.ts";
import type { Charge, Decision, Reason, Usage } from "@/sdk/src/core/policy/decision.ts";
import { STRICTNESS } from "@/sdk/src/core/policy/findings.ts";
import { valueAt } from "@/sdk/src/core/policy/paths.ts";
import { Policy } from "@/sdk/src/core/policy/policy.ts";
import { Shield } from "@/sdk/src/core/shield/secrets.ts";
import { isPlaceholder } from "@/sdk/src/core/shield/spans.ts";
import { Guesses, guessingRulebook } from "./guessing.ts";
import type { Sight } from "./sight.ts";

export interface Pawprints {
  file?: Pawprint;
  published?: Pawprint;
}

export type Verdict = Pick<Decision, "decision" | "reasons">;

export function listOf({ file, published }: Pawprints): Pawprint[] {
  return [file, published].filter((pawprint) => pawprint !== undefined);
}

/** The checks that read a whole call's text, named as their reasons name them. */
function textChecksOf(pawprints: Pawprint[]): string[] {
  return pawprints.flatMap(({ handoff, protection }) => [
    ...handoff.when.map(({ text }) => `handoff: ${text}`),
    ...(protection.level === "open" ? [] : ["injection_suspected"]),
  ]);
}

/** Decides recorded calls as the gate would have, had these Pawprints been in force. */
export class Judge {
  readonly #policy: Policy;
  readonly #guesses = new Guesses();
  readonly #textChecks: string[];
  readonly #hasNewTextCheck: boolean;
  /** Set if other fields are secret than are today. */
  readonly #shield: Shield | undefined;

  constructor(pawprints: Pawprints, inForce: Pawprints) {
    const today = listOf(inForce);
    this.#policy = new Policy(pawprints, guessingRulebook(this.#guesses, today));
    this.#textChecks = textChecksOf(listOf(pawprints));
    this.#hasNewTextCheck = this.#textChecks.some((check) => !textChecksOf(today).includes(check));
    const keys = (list: Pawprint[]): string =>
      [...new Set(list.flatMap(({ redactKeys }) => redactKeys))].sort().join();
    if (keys(listOf(pawprints)) !== keys(today)) this.#shield = new Shield(this.#policy.redactKeys);
  }

  get hasLimits(): boolean {
    return this.#policy.hasLimits;
  }

  /** Undefined if the decision depends on what the record lacks. */
  decide(action: Action, sight: Sight, askedAt: number, usage: Usage): Verdict | undefined {
    const { call, hidden, isBlind } = this.#remask(sight);
    const attempt = (): Verdict | undefined => {
      const decision = this.#policy.decide(call, askedAt, usage);
      return isBlind ? this.#withRecordedChecks(decision, action) : decision;
    };
    return this.#guesses.settle(hidden, attempt, (one, other) => one?.decision === other?.decision);
  }

  /** A hidden amount counts as nothing. */
  charges(sight: Sight, askedAt: number): readonly Charge[] {
    const { call, hidden } = this.#remask(sight);
    return this.#guesses.assume(hidden, () => this.#policy.charges(call, askedAt));
  }

  /** The call as it would have come with these `redact_keys`. A field that is no longer secret stays unknown. */
  #remask(sight: Sight): Sight {
    const shield = this.#shield;
    if (!shield) return sight;
    const recorded = sight.call.secrets ?? [];
    const freed = recorded.filter(
      ({ path, expected }) =>
        expected &&
        isPlaceholder(valueAt(sight.call, path)) &&
        shield.mask({ [String(path.at(-1))]: "x" }).secrets.length === 0,
    );
    const { call } = maskRecordedCall({ ...sight.call, secrets: undefined }, shield);
    const secrets = [...recorded.filter((secret) => !freed.includes(secret)), ...(call.secrets ?? [])];
    return {
      ...sight,
      call: { ...call, secrets },
      hidden: [...sight.hidden, ...freed.map(({ path }) => path)],
    };
  }

  /** The caller's constraints, handoffs and the search for injections can't run blind, but their findings were kept. */
  #withRecordedChecks({ reasons }: Decision, { record, erased }: Action): Verdict | undefined {
    const stillApplies = ({ code, entry = "" }: Reason): boolean =>
      entry.startsWith("constraints.") || this.#textChecks.includes(entry) || this.#textChecks.includes(code);
    // A budget reads the field of its own name, and has found a summary there.
    if (reasons.some(({ code, entry }) => code === "limit_unevaluable" && entry?.startsWith("budget")))
      return undefined;
    const all = [...reasons, ...record.decision.reasons.filter(stillApplies)].sort(
      (a, b) => STRICTNESS[b.effect] - STRICTNESS[a.effect],
    );
    const decision = all[0]?.effect ?? "deny";
    const mayBeStricter =
      (decision === "allow" && this.#hasNewTextCheck) ||
      (erased && STRICTNESS[record.decision.decision] > STRICTNESS[decision]);
    return mayBeStricter ? undefined : { decision, reasons: all };
  }
}
