// What one part of a search asks of the index.
import { refuse } from "@/lib/platform/errors.ts";
import { parseDuration } from "@/sdk/src/core/pawprint/duration.ts";
import { didYouMean, nearest, suggestFrom } from "@/sdk/src/core/pawprint/suggest.ts";
import { readingsOf, type Phrase } from "@/sdk/src/core/text/search-terms.ts";
import {
  comparable,
  escapeKey,
  LONGEST_PATH,
  LONGEST_PREFIX,
  pairPrefix,
  pathKey,
  readValueKey,
  splitPath,
  termKey,
  TIME,
  valueKey,
  valuesFrom,
} from "../index/keys.ts";
import type { Condition } from "../index/match.ts";
import { FIELD_ROOTS, filterNamed, FILTERS, isFieldPath } from "./filters.ts";
import type { Operator, Part, Value } from "./syntax.ts";
import { periodOf, type Clock } from "./times.ts";

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,2})?$/i;
const DECIMAL = /^-?(?=\.?\d)\d{0,15}(\.\d{1,15})?$/;
const RECEIPT_LINK = /^https?:\/\/\S+\/p\/[\w-]+\/(?:receipts|reviews)\/([\w-]+)/;
/** What the SDK, the pages or a Pawprint call a value. */
const ALSO_CALLED = new Map([
  ["status needs_review", "pending"],
  ["status canceled", "cancelled"],
  ["source imported", "import"],
  ["decision auto", "allow"],
  ["decision ask_first", "require_approval"],
  ["decision never", "deny"],
]);

export const all = (of: Condition[]): Condition => ({ kind: "all", of });
export const any = (of: Condition[]): Condition => ({ kind: "any", of });

export function invalid(message: string): never {
  return refuse("invalid_query", message);
}

/** Undefined for mere punctuation. */
export function wordsCondition({ text, isPrefix, isQuoted }: Value): Condition | undefined {
  const readings = readingsOf(text);
  if (readings.length === 0) return undefined;
  const linked = RECEIPT_LINK.exec(text)?.[1];
  if (linked && !isQuoted) readings.push(...readingsOf(linked));
  else if (!isQuoted && /^\*+[\p{L}\p{N}]/u.test(text))
    invalid(`A star can only end a word, as in refund*. Put ${text} in quotes to search for its words.`);
  return any(readings.map((phrases) => all(phrases.map((phrase) => phraseCondition(phrase, isPrefix)))));
}

function phraseCondition(terms: Phrase, isPrefix: boolean): Condition {
  const [first = "", ...rest] = terms;
  const pairs = rest.map((term, at) =>
    pairPrefix(terms[at] as string, term, isPrefix && at === rest.length - 1),
  );
  if (pairs.length > 1) return { kind: "chain", pairs };
  if (isPrefix) return { kind: "prefix", prefix: pairs[0] ?? termKey(first) };
  return pairs[0] ? { kind: "scan", prefix: pairs[0] } : { kind: "key", key: termKey(first) };
}

export function filterCondition(part: Part & { name: string }, clock: Clock): Condition {
  const { name, operator, values } = part;
  const kind = isFieldPath(name) ? undefined : (filterNamed(name) ?? unknownFilter(part));
  if (operator !== ":" && values.length > 1)
    invalid(`${name}${operator} takes one value. Write a number without commas, such as 1000.`);
  if (values.length === 0)
    invalid(`The filter ${name}${operator} needs a value right after it, with no space.`);
  if (!kind) return any(values.map((value) => fieldCondition(checkedPath(name), operator, value)));

  const { takes } = kind;
  if (takes === "number" || takes === "duration")
    return any(values.map((value) => comparison(name, operator, amountIn(value, name, takes))));
  if (operator !== ":") invalid(`${name} can't be compared with ${operator}. Write ${name}: and the value.`);
  return any(
    values.flatMap((value): Condition | Condition[] => {
      if (kind.values)
        return knownValues(name, value, kind.values).map((known) => valueCondition(name, known));
      if (takes === "path") return hasField(checkedPath(value.text));
      if (takes === "time") return timeCondition(name, value, clock);
      if (name === "reviewer" && !value.isPrefix) {
        const accepts = (key: string): boolean => namesPerson(value.text, readValueKey(key).detail);
        return { kind: "scan", prefix: valuesFrom(name, value.text.slice(0, 10)), accepts };
      }
      return valueCondition(name, value);
    }),
  );
}

/** By their whole address, or by its first words: `ana` for ana.lopez@example.com. */
export function namesPerson(given: string, email: string): boolean {
  const [start, whole] = [comparable("reviewer", given), comparable("reviewer", email)];
  const endsWord = !start.includes("@") && /[@._+\s-]/.test(whole.charAt(start.length));
  return whole === start || (whole.startsWith(start) && endsWord);
}

function unknownFilter({ name, operator, written }: Part & { name: string }): never {
  const [root = "", ...path] = name.split(".");
  const near =
    path.length > 0 ? nearest(root, Object.keys(FIELD_ROOTS)) : nearest(name, Object.keys(FILTERS));
  const advice = near
    ? didYouMean([near, ...path].join(".") + operator)
    : `For an argument, write args.${name}${written}. The filters are ${Object.keys(FILTERS).join(": ")}:.`;
  return invalid(
    `There is no filter ${name}${operator} ${advice} To search for it as text, put it in quotes.`,
  );
}

function knownValues(name: string, { text, isPrefix }: Value, known: readonly string[]): Value[] {
  return text.split(",").flatMap((given) => {
    const word = given.trim().toLowerCase().replaceAll(/[- ]/g, "_");
    const meant = ALSO_CALLED.get(`${name} ${word}`) ?? word;
    const found = known.filter((value) => (isPrefix ? value.startsWith(word) : value === meant));
    if (found.length === 0) invalid(`There is no ${name} ${given}. ${suggestFrom(given, known)}`);
    return found.map((value) => ({ text: value, isPrefix: false, isQuoted: true }));
  });
}

function checkedPath(path: string): string {
  if (!isFieldPath(path))
    invalid(`A field starts with one of ${Object.keys(FIELD_ROOTS).join(", ")}, as in args.${path}.`);
  if (path.endsWith(".")) invalid(`The field's name is missing after ${path}`);
  if (escapeKey(path).length > LONGEST_PATH)
    invalid(`A field's path can have at most ${LONGEST_PATH} characters. Search for its value as text.`);
  return path;
}

export function hasField(path: string): Condition {
  const { field, places } = splitPath(path);
  if (places.length > 0) invalid(`has: takes a field without positions, such as ${field}.`);
  return { kind: "key", key: pathKey(field) };
}

function valueCondition(
  field: string,
  { text, isPrefix, isQuoted }: Value,
  places: string[] = [],
): Condition {
  if (!isQuoted && text.includes("*"))
    invalid(`A star can only end a value, as in ${field}:abc*. Put a value that has a star in quotes.`);
  if (isPrefix && comparable(field, text).length > LONGEST_PREFIX)
    invalid(`What comes before a star can have at most ${LONGEST_PREFIX} characters.`);
  const prefix = isPrefix ? valuesFrom(field, text) : valueKey(field, text);
  return isPrefix && places.length === 0 ? { kind: "prefix", prefix } : valuesAt(prefix, places);
}

function valuesAt(prefix: string, places: string[], equalTo?: number): Condition {
  const accepts = (key: string): boolean => {
    const { value, detail } = readValueKey(key);
    return (
      places.every((place) => detail.includes(place)) && (equalTo === undefined || Number(value) === equalTo)
    );
  };
  return { kind: "scan", prefix, accepts };
}

function fieldCondition(path: string, operator: Operator, value: Value): Condition {
  if (operator !== ":") return comparison(path, operator, amountIn(value, path, "number"));
  const { field, places } = splitPath(path);
  if (value.isPrefix && value.text === "" && places.length === 0) return hasField(field);
  if (value.isPrefix || !DECIMAL.test(value.text)) return valueCondition(field, value, places);
  // Money often comes as text, with zeros at its end: 12.5 is also "12.50", and 12 is "12.00".
  const hasPoint = value.text.includes(".");
  const text = hasPoint ? String(Number(value.text)) : value.text;
  const padded = valuesFrom(field, text.includes(".") ? `${text}0` : `${text}.0`);
  const spellings = [...new Set([value.text, text])];
  return any([
    ...spellings.map((text) => valueCondition(field, { ...value, text }, places)),
    valuesAt(padded, places, Number(text)),
  ]);
}

function amountIn({ text, isPrefix }: Value, name: string, takes: "number" | "duration"): number {
  const written = isPrefix ? `${text}*` : text;
  if (takes === "duration") {
    return /^0+[a-z]*$/.test(written)
      ? 0
      : (parseDuration(written) ??
          invalid(`${name} takes a length of time such as 250ms or 5m, not ${written}.`));
  }
  const digits = name === "version" ? written.replace(/^v/i, "") : written;
  if (NUMBER.test(digits) && Number.isFinite(Number(digits))) return Number(digits);
  return invalid(`${name} can only be compared with a number such as 100 or 9.5, not ${written}.`);
}

function comparison(column: string, operator: Operator, bound: number): Condition {
  return operator === ":"
    ? all([comparison(column, ">=", bound), comparison(column, "<=", bound)])
    : { kind: "compare", column, comparison: operator, bound };
}

function timeCondition(name: string, { text, isPrefix }: Value, clock: Clock): Condition {
  const { start, end } = periodOf(name, isPrefix ? `${text}*` : text, clock);
  return all([comparison(TIME, ">=", start), comparison(TIME, "<", end)]);
}
