// A segment is a sorted list of entries. The first character of an entry's key tells what it holds:
//   #  column, highest value   a bin of numbers
//   f  field, value, detail    the receipts with that value
//   p  path                    the receipts that have that field
//   s  term, term, turns       the receipts where the one word follows the other
//   w  term                    the receipts with that word
//   ~  the start of a key      all the receipts of the many entries whose keys start so
import { sha256 } from "@/lib/platform/ids.ts";
import { nameKey } from "@/sdk/src/core/policy/names.ts";
import { normalise, withoutAccents } from "@/sdk/src/core/text/split.ts";

export type Entry = [key: string, payload: string];

export const NUMBERS = "#";
export const SUMMARY = "~";
export const TIME = "time";
const APART = "\x01";

// PostgreSQL indexes keys of up to 2,700 bytes, and a character here takes at most three.
export const LONGEST_PATH = 200;
export const LONGEST_PREFIX = 100;
const LONGEST_DETAIL = 500;

/** Separators, what PostgreSQL refuses, and what it would sort differently from JavaScript. */
// eslint-disable-next-line no-control-regex
const UNSAFE = /[\0-\x1f\\\ud800-\uffff]/;
const ALL_UNSAFE = new RegExp(UNSAFE, "g");

export function escapeKey(text: string): string {
  if (!UNSAFE.test(text)) return text;
  return text.replace(ALL_UNSAFE, (unit) => `\\${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function unescapeKey(text: string): string {
  return text.replace(/\\([\da-f]{4})/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}

export function termKey(term: string): string {
  return `w${escapeKey(term)}`;
}

/** What the keys of a pair start with or, with `isPrefix`, those of any pair whose second term starts so. */
export function pairPrefix(first: string, second: string, isPrefix = false): string {
  return `s${escapeKey(first)} ${escapeKey(second)}${isPrefix ? "" : APART}`;
}

/**
 * A word's turn tells its occurrences in one receipt apart, so that two pairs are known to share the very same one.
 * It is 0 at either end of a text, where no phrase can go on.
 */
export function pairKey(first: string, second: string, firstTurn: number, secondTurn: number): string {
  // Joined, since a draft would keep all the pieces of a concatenation.
  return [pairPrefix(first, second), firstTurn, ",", secondTurn].join("");
}

export function turnsOf(key: string): number[] {
  return key
    .slice(key.indexOf(APART) + 1)
    .split(",")
    .map(Number);
}

export function pathKey(path: string): string {
  return `p${escapeKey(path)}`;
}

/** The spelling in which a field's values are compared. */
export function comparable(field: string, value: string): string {
  if (field === "agent" || field === "run") return escapeKey(value);
  return escapeKey(field === "capability" ? nameKey(value) : withoutAccents(normalise(value).toLowerCase()));
}

/** What the keys start with whose value starts with `start`. */
export function valuesFrom(field: string, start = ""): string {
  return `f${escapeKey(field)}${APART}${comparable(field, start)}`;
}

/** The detail is how a name was spelled, or where in its lists a field stands. Without it, this is a prefix. */
export function valueKey(field: string, value: string, detail = ""): string {
  const whole = comparable(field, value);
  const bounded =
    whole.length > LONGEST_PREFIX ? whole.slice(0, LONGEST_PREFIX) + sha256(whole).slice(0, 20) : whole;
  return `f${escapeKey(field)}${APART}${bounded}${APART}${escapeKey(detail).slice(0, LONGEST_DETAIL)}`;
}

export function isCutDetail(detail: string): boolean {
  return escapeKey(detail).length >= LONGEST_DETAIL;
}

export function readValueKey(key: string): { value: string; detail: string; isCut: boolean } {
  const [, value = "", detail = ""] = key.split(APART);
  return { value: unescapeKey(value), detail: unescapeKey(detail), isCut: value.length > LONGEST_PREFIX };
}

/** `args.items.0.id` is the field `args.items.id`, at the place `/2:0/`: after two names, number 0. */
export function splitPath(path: string): { field: string; places: string[] } {
  const names: string[] = [];
  const places: string[] = [];
  let inner = "";
  for (const step of path.split(".")) {
    if (/^\d+$/.test(step)) {
      places.push(`/${names.length}${inner}:${step}/`);
      inner += "+";
    } else {
      names.push(step);
      inner = "";
    }
  }
  return { field: names.join("."), places };
}

export function columnPrefix(column: string): string {
  return `${NUMBERS}${escapeKey(column)}${APART}`;
}

const float = new DataView(new ArrayBuffer(8));

/** Keys sort as their numbers do. */
export function binKey(prefix: string, value: number): string {
  float.setFloat64(0, value + 0);
  const bits = float.getBigUint64(0);
  const ordered = value < 0 ? BigInt.asUintN(64, ~bits) : bits | (1n << 63n);
  return prefix + ordered.toString(16).padStart(16, "0");
}

export function columnOf(key: string): string {
  return key.slice(0, key.indexOf(APART) + 1);
}
