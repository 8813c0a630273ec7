// How a search is written. It never fails: what is wrong is for its reader to say. The search box reads this too.
import { filterNamed, isFieldPath } from "./filters.ts";

export type Operator = ":" | "<" | "<=" | ">" | ">=";

export interface Value {
  text: string;
  /** It ends in a star. */
  isPrefix: boolean;
  isQuoted: boolean;
}

/** A filter, or words if it has no name. */
export interface Part {
  isNegated: boolean;
  name?: string;
  operator: Operator;
  /** A filter's alternatives. Words have one. */
  values: Value[];
  /** As typed, from the operator on. */
  written: string;
}

/** One part, or several joined by OR. A receipt must meet every clause. */
export interface Clause {
  written: string;
  start: number;
  parts: Part[];
}

const QUOTED = String.raw`"(?:\\["\\]|[^"])*"?`;
const TOKEN = new RegExp(String.raw`(?:${QUOTED}|[^\s"])*`, "y");
const ALTERNATIVE = new RegExp(`(?:${QUOTED}|[^,"])+`, "g");
/** The dash of `-5` and of `--force` is part of the word. */
const NEGATION = /NOT\s+(?=\S)|-(?=[^\s-])(?![\d.,]+(?!\S))/y;
/** Slashes after the colon make it an address. */
const NAME = /([a-z][a-z_]*(?:[.[][^\s:<>=!"]*)?)(:(?!\/\/)(?:[<>]=?)?|\s*(?:[<>!=]=|[<>=])\s*)/iy;
const AMOUNT = /[-+$€£]?\.?\d/y;

function at(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

export function splitQuery(typed: string): Clause[] {
  // A phone curls the quotes that are typed on it. Beside straight ones, they are part of a value.
  const query = typed.includes('"') ? typed : typed.replaceAll(/[“”]/g, '"');
  const clauses: Clause[] = [];
  let joins = false;
  for (let index = 0; index < query.length;) {
    if (/\s/.test(query.charAt(index))) {
      index++;
      continue;
    }
    const start = index;
    const { part, end } = readPart(query, start);
    index = end;
    const word = query.slice(start, end);
    const last = clauses.at(-1);
    if (last && !joins && (word === "OR" || word === "AND") && query.slice(end).trim() !== "") {
      joins = word === "OR";
    } else if (last && joins) {
      last.parts.push(part);
      last.written = query.slice(last.start, end);
      joins = false;
    } else clauses.push({ written: word, start, parts: [part] });
  }
  return clauses;
}

function readPart(query: string, start: number): { part: Part; end: number } {
  const negation = at(NEGATION, query, start)?.[0] ?? "";
  const from = start + negation.length;
  const [opening = "", given = "", sign = ""] = at(NAME, query, from) ?? [];
  const name = nameOf(given);
  const isKnown = filterNamed(name) !== undefined || isFieldPath(name);
  // `amount>100` was meant as a filter, but `LANG=C` and `cat a > b` are words.
  const meantToCompare = /^[<>]=?$/.test(sign) && at(AMOUNT, query, from + opening.length) !== null;
  if (!(sign.startsWith(":") || isKnown || meantToCompare)) {
    const written = at(TOKEN, query, from)?.[0] ?? "";
    const part: Part = { isNegated: negation !== "", operator: ":", values: [valueOf(written)], written };
    return { part, end: from + written.length };
  }
  const written = at(TOKEN, query, from + opening.length)?.[0] ?? "";
  const part: Part = {
    isNegated: (negation !== "") !== sign.includes("!"),
    name,
    operator: (/[<>]=?/.exec(sign)?.[0] ?? ":") as Operator,
    values: (written.match(ALTERNATIVE) ?? []).map(valueOf),
    written: sign + written,
  };
  return { part, end: from + opening.length + written.length };
}

/** A filter's name has no letter case, but the path after it does. */
function nameOf(given: string): string {
  return given.replace(/\[(\d+)\]/g, ".$1").replace(/^[^.]+/, (root) => root.toLowerCase());
}

function valueOf(written: string): Value {
  const isPrefix = written.replace(new RegExp(QUOTED, "g"), '"').endsWith("*");
  const text = (isPrefix ? written.slice(0, -1) : written).replace(
    /"((?:\\["\\]|[^"])*)"?/g,
    (_, inner: string) => inner.replace(/\\(["\\])/g, "$1"),
  );
  return { text, isPrefix, isQuoted: written.includes('"') };
}

/** The filter that finds exactly this value, whatever characters it has. */
export function writeFilter(name: string, value: string): string {
  const isPlain = /^(?![<>/])[^\s",*“”]+$/.test(value);
  return `${name}:${isPlain ? value : `"${value.replace(/["\\]/g, "\\$&")}"`}`;
}
