import type { PastCall } from "@/lib/backtest/past-call.ts";
import { isJsonObject, type Json, type JsonObject } from "@/sdk/src/core/json.ts";
import { DAY_MS } from "@/sdk/src/core/pawprint/duration.ts";
import { startsWith, type Path } from "@/sdk/src/core/policy/paths.ts";
import { memoise } from "@/sdk/src/core/text/memo.ts";
import { nameWords } from "@/sdk/src/core/text/words.ts";

/** A value that can't be read. It might be anything. */
export const MASKED = Symbol("masked");
/** Long text, a list or null: it is there, and no suggestion names it. */
export const OTHER = Symbol("other");
export type Value = number | string | boolean | typeof MASKED | typeof OTHER;

/** What a suggestion may go by of one reviewed call. */
export interface Sample {
  day: number;
  /** By their names in a condition: `args.amount`. */
  fields: Map<string, Value>;
  argumentCount: number;
  /** Set when some of its fields are not even known by name. */
  isObscure: boolean;
  /** Set when it has a quantity that no condition here can bound, such as prices in a list. */
  isUnbounded: boolean;
}

const MOST_FIELDS = 40;
const PLAIN_KEY = /^(?!(?:in|true|false|null)$)[a-z_]\w{0,60}$/i;
const SHORT_LABEL = /^[\p{L}\p{N}\p{P}+=$ ]{1,80}$/u;
const IDENTIFYING =
  /^(?:ids?|uuid|number|no|ref|reference|sku|code|zip|phone|email|name|customer|user|owner|address)$/;

/** Order 1200 is not more than order 1100, and the next one will be neither. */
export const identifies = memoise((key) => IDENTIFYING.test(nameWords(key).at(-1) ?? ""));

function holdsQuantity(value: Json | undefined): boolean {
  if (typeof value !== "object" || value === null) return typeof value === "number";
  return Object.entries(value).some(([key, inner]) => !identifies(key) && holdsQuantity(inner));
}

export function sampleOf({ sight, askedAt }: PastCall): Sample {
  const { call, hidden, isBlind } = sight;
  const masked = [...hidden, ...(call.secrets ?? []).map(({ path }) => path)];
  const sample: Sample = {
    day: Math.floor(askedAt / DAY_MS),
    fields: new Map(),
    argumentCount: Object.keys(call.args).length,
    isObscure: isBlind || hidden.some((path) => path.length === 1 && path[0] !== "objective"),
    isUnbounded: false,
  };

  const read = (object: JsonObject, parent: Path): void => {
    for (const [key, value] of Object.entries(object)) {
      const path = [...parent, key];
      const isNameable = PLAIN_KEY.test(key) && sample.fields.size < MOST_FIELDS;
      // Where a call goes may be worth holding to, if it is always the same. Whom a fact is about is not.
      if (identifies(key) && typeof value !== "object" && (path[0] === "facts" || typeof value === "number"))
        continue;
      if (!isNameable || Array.isArray(value))
        sample.isUnbounded ||= path[0] === "args" && holdsQuantity({ [key]: value });
      if (!isNameable) continue;
      if (masked.some((each) => startsWith(path, each))) sample.fields.set(path.join("."), MASKED);
      else if (isJsonObject(value)) read(value, path);
      else sample.fields.set(path.join("."), valueOf(value));
    }
  };
  read(call.args, ["args"]);
  read(call.facts ?? {}, ["facts"]);
  return sample;
}

function valueOf(value: Json): Value {
  if (typeof value === "string") return SHORT_LABEL.test(value) ? value : OTHER;
  return typeof value === "object" ? OTHER : value;
}
