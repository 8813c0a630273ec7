import { sha256 } from "@/lib/platform/ids.ts";
import { perConsole } from "@/lib/platform/platform.ts";
import type { Outcome } from "@/sdk/src/core/action/action.ts";
import { Rules } from "@/sdk/src/core/action/rules.ts";
import { maskProblem } from "@/sdk/src/core/gate/masking.ts";
import { completed } from "@/sdk/src/core/gate/run-skill.ts";
import { parsePawprint } from "@/sdk/src/core/pawprint/parse.ts";
import type { Problem } from "@/sdk/src/core/refusal.ts";
import type { Shield } from "@/sdk/src/core/shield/secrets.ts";

/** For an agent with no Pawprint in the console: the built-in list alone. */
export const builtInRules = perConsole(
  "built-in rules",
  () => new Rules({ file: { pawprint: parsePawprint("id: unpublished"), hash: "" } }, sha256),
);

/** What one action's records are masked by. */
export interface Masking {
  rules: Rules;
  capability: string;
  /** The secrets of its call. */
  known: readonly string[];
}

export const WITHHELD = "Withheld, since it may quote a secret that the call held.";

/** Such as `card_declined` or `ECONNREFUSED`. A client may put any text where a code belongs. */
const PLAIN_CODE = /^(?:[a-z_]+|[A-Z_]+)$/;

export function maskClientProblem(problem: Problem, shield: Shield, known: readonly string[]): Problem {
  return { ...maskProblem(problem, shield, known), code: shield.maskText(problem.code, known) };
}

export function maskError({ rules, capability, known }: Masking, problem: Problem): Problem {
  const { code, message } = maskClientProblem(problem, rules.shield, known);
  return { code, message: rules.protect(capability, message) };
}

export function maskOutcome(masking: Masking, outcome: Outcome): Outcome {
  const { rules, capability, known } = masking;
  const { status, result, partial, withheld, error, duration_ms } = outcome;
  const job = { call: { capability, args: {}, context: {}, constraints: {} }, rules, known };
  const kept = result === undefined ? undefined : completed(job, result).outcome;
  return {
    status,
    result: kept?.result,
    partial: kept?.partial ?? partial,
    withheld: kept?.withheld ?? withheld,
    error: error && maskError(masking, error),
    duration_ms,
  };
}

export function withholdError({ code }: Problem): Problem {
  return { code: PLAIN_CODE.test(code) ? code : "withheld", message: WITHHELD };
}

export function withholdOutcome(outcome: Outcome): Outcome {
  const { result, withheld, error } = outcome;
  return {
    ...outcome,
    result: undefined,
    withheld: result === undefined ? withheld : true,
    error: error && withholdError(error),
  };
}
