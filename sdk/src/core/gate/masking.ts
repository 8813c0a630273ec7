import type { Call } from "../call.ts";
import type { JsonObject } from "../json.ts";
import { MAX_NOTE_LENGTH } from "../protocol/limits.ts";
import type { Problem } from "../refusal.ts";
import type { Shield } from "../shield/secrets.ts";

export interface MaskedCall {
  call: Call;
  /** The literal secrets, so that an error or a result that repeats one is masked too. */
  known: readonly string[];
}

const NO_SECRETS: readonly string[] = [];

export function maskCall(original: Call, shield: Shield): MaskedCall {
  const { capability, objective, args, context, constraints, facts } = original;
  const parts: JsonObject = { capability, args, context, constraints };
  if (objective !== undefined) parts.objective = objective;
  if (facts) parts.facts = facts;
  if (shield.mask(parts).value === parts) return { call: original, known: NO_SECRETS };
  const known = shield.reveal(parts);
  const { value, secrets } = shield.mask(parts, known);
  return { call: { ...original, ...value, secrets }, known };
}

/** Whether a masked call lacks something that its skill would be given. Facts are fetched anew. */
export function lacksSecrets({ secrets }: Call): boolean {
  return secrets?.some(({ path }) => path[0] !== "facts") ?? false;
}

export function maskProblem({ code, message }: Problem, shield: Shield, known: readonly string[]): Problem {
  return { code, message: shield.maskText(message, known).slice(0, MAX_NOTE_LENGTH) };
}
