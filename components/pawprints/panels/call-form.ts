import { questionOf } from "@/lib/pawprints/recorded-question.ts";
import type { Receipt } from "@/lib/receipts/receipt.ts";
import type { Question } from "@/sdk/src/core/gate/trial.ts";
import { isJsonObject, type JsonObject } from "@/sdk/src/core/json.ts";
import { valueAt } from "@/sdk/src/core/policy/paths.ts";

export interface CallForm {
  objective: string;
  capability: string;
  args: string;
  facts: string;
  context: string;
  constraints: string;
  /** The past call that it was filled in from. */
  receipt?: Receipt;
}

export const EMPTY_FORM: CallForm = {
  objective: "",
  capability: "",
  args: "",
  facts: "",
  context: "",
  constraints: "",
};

export function formOf(receipt: Receipt): CallForm {
  const { objective = "", capability = "", args, facts, context, constraints } = questionOf(receipt);
  const text = (value: object = {}): string =>
    Object.keys(value).length > 0 ? JSON.stringify(value, undefined, 2) : "";
  return {
    objective,
    capability,
    args: text(args),
    facts: text(facts),
    context: text(context),
    constraints: text(constraints),
    receipt,
  };
}

/** Undefined until there is something to decide. Throws if a field is not a JSON object. */
export function questionIn(form: CallForm): Question | undefined {
  const [objective, capability] = [form.objective.trim() || undefined, form.capability.trim() || undefined];
  if (!objective && !capability) return undefined;
  const call = {
    objective,
    capability,
    args: objectIn("arguments", form.args),
    facts: objectIn("facts", form.facts),
    context: objectIn("context", form.context),
    constraints: objectIn("constraints", form.constraints),
  };
  const past = form.receipt && questionOf(form.receipt);
  // A value that was typed over a placeholder is no longer a masked one.
  const secrets = past?.secrets?.filter(({ path }) => valueAt(call, path) === valueAt(past, path));
  return { ...call, at: past?.at, secrets, placeholders: past?.placeholders };
}

function objectIn(part: string, text: string): JsonObject | undefined {
  if (!text.trim()) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    if (isJsonObject(value)) return value;
  } catch {
    // The same advice serves for both faults.
  }
  throw new Error(`Write the ${part} as a JSON object, such as { "name": "value" }.`);
}
