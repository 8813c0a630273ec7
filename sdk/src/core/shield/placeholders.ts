// Placeholders that a caller sent as text, usually a model that copied them from a masked result.
import type { LiteralPlaceholder, MaskedSecret } from "../call.ts";
import type { Json, JsonObject } from "../json.ts";
import { CUT, placeholder, type Span } from "./spans.ts";

/** Also as a URL or a regular expression would escape it, and the mark of a result that was cut. */
export const ANY_PLACEHOLDER = new RegExp(
  String.raw`(?:\[|%5[Bb])(?:secret|personal)(?::|%3[Aa])[a-z0-9_]{1,40}(?:\\?\]|%5[Dd])|${CUT.replace("[", "\\[")}`,
  "g",
);

type Path = (string | number)[];

function mayHoldOne(text: string): boolean {
  return text.length >= CUT.length && (text.includes("[") || text.includes("%5"));
}

/** Visits each placeholder in a value's strings and keys. `path` is reused from call to call. */
function eachPlaceholder(value: Json, path: Path, visit: (text: string, path: Path) => void): void {
  if (typeof value === "string") {
    if (mayHoldOne(value)) for (const text of value.match(ANY_PLACEHOLDER) ?? []) visit(text, path);
  } else if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      path.push(index);
      eachPlaceholder(value[index] as Json, path, visit);
      path.pop();
    }
  } else if (typeof value === "object") {
    for (const key in value) {
      path.push(key);
      eachPlaceholder(key, path, visit);
      eachPlaceholder(value[key] as Json, path, visit);
      path.pop();
    }
  }
}

/** The parts of merged spans that lie outside the text's placeholders, which masking must never hide. */
export function outsidePlaceholders(text: string, merged: Span[]): Span[] {
  if (!mayHoldOne(text)) return merged;
  const placeholders = [...text.matchAll(ANY_PLACEHOLDER)];
  const parts: Span[] = [];
  let next = 0;
  for (const span of merged) {
    let { start } = span;
    for (let found; (found = placeholders[next]) && found.index < span.end; next++) {
      if (found.index > start) parts.push({ ...span, start, end: found.index });
      start = Math.max(start, found.index + found[0].length);
      if (start > span.end) break;
    }
    if (start < span.end) parts.push({ ...span, start });
  }
  return parts;
}

/** The different placeholders in a value, whoever wrote them. */
export function placeholdersIn(value: Json): string[] {
  const texts = new Set<string>();
  eachPlaceholder(value, [], (text) => texts.add(text));
  return [...texts];
}

/** The placeholders in a call's parts that `secrets` doesn't account for, once for each argument. */
export function findLiteralPlaceholders(
  parts: JsonObject,
  secrets: readonly MaskedSecret[] = [],
): LiteralPlaceholder[] | undefined {
  let masked: Set<string> | undefined;
  let found: Map<string, LiteralPlaceholder> | undefined;
  eachPlaceholder(parts, [], (text, path) => {
    masked ??= new Set(secrets.map(({ path, kind }) => JSON.stringify([placeholder("secret", kind), path])));
    if (masked.size > 0 && masked.has(JSON.stringify([text, path]))) return;
    const literal = { path: path.slice(0, 2), text };
    (found ??= new Map()).set(JSON.stringify(literal), literal);
  });
  return found && [...found.values()];
}

/** Those that are left once some arguments have been replaced. */
export function placeholdersAfter(literals: LiteralPlaceholder[], edits: JsonObject): LiteralPlaceholder[] {
  const kept = new Map(
    Object.entries(edits).map(([field, value]) => [field, new Set(placeholdersIn([field, value]))]),
  );
  return literals.filter(({ path, text }) => kept.get(path[1] as string)?.has(text) ?? true);
}
