import type { Alert, Call } from "../call.ts";
import type { JsonObject } from "../json.ts";
import { MAX_NOTE_LENGTH } from "../protocol/limits.ts";
import type { Problem } from "../refusal.ts";
import { findLiteralPlaceholders } from "../shield/placeholders.ts";
import type { Shield } from "../shield/secrets.ts";

export interface MaskedCall {
  call: Call;
  /** The literal secrets, so that an error or a result that repeats one is masked too. */
  known: readonly string[];
}

export const OUTPUT_MASKED: Alert = {
  level: "warning",
  code: "output_masked",
  message:
    "A secret in the result was masked. Its placeholder is not the real value, so don't write it back or send " +
    "it on: change only the parts around it.",
};

const NO_SECRETS: readonly string[] = [];

/**
 * Masks a call that is yet to be decided, and lists the literal placeholders in what its skill would get: the
 * arguments, and the goal if it was `routed`. A call that is masked already comes back unchanged.
 */
export function maskCall(original: Call, shield: Shield, routed = false): MaskedCall {
  const given = ({ args, objective = "" }: Call): JsonObject => (routed ? { args, objective } : { args });
  const sent = findLiteralPlaceholders(given(original), original.secrets);
  if (!sent && !original.placeholders) return maskRecordedCall(original, shield);
  const { call, known } = maskRecordedCall({ ...original, placeholders: sent }, shield);
  // Looked for again, since the name of the argument that holds one may have been masked.
  return { call: { ...call, placeholders: findLiteralPlaceholders(given(call), call.secrets) }, known };
}

/** Masks a call from a record, where a placeholder that the call doesn't list was written by Pawly. */
export function maskRecordedCall(original: Call, shield: Shield): MaskedCall {
  const { capability, objective, args, context, constraints, facts, placeholders } = original;
  const parts: JsonObject = { capability, args, context, constraints };
  if (objective !== undefined) parts.objective = objective;
  if (facts) parts.facts = facts;
  if (shield.mask(parts).value === parts) return { call: original, known: NO_SECRETS };
  const { likely, unlikely } = shield.literalsIn(parts);
  const sent = placeholders && new Set(placeholders.map(({ text }) => text));
  // The `admin` of `password: admin` is not looked for elsewhere, or a reviewer would lose much ordinary text.
  const { value, secrets } = shield.mask(parts, [...likely], sent);
  const known = [...likely, ...unlikely];
  return { call: { ...original, ...value, secrets: [...(original.secrets ?? []), ...secrets] }, known };
}

/** Whether a masked call lacks something that its skill would be given. Facts are fetched anew. */
export function lacksSecrets({ secrets }: Call): boolean {
  return secrets?.some(({ path }) => path[0] !== "facts") ?? false;
}

export function maskProblem({ code, message }: Problem, shield: Shield, known: readonly string[]): Problem {
  return { code, message: shield.maskText(message, known).slice(0, MAX_NOTE_LENGTH) };
}
