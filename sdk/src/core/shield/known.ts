// A call's own secrets, wherever they turn up again.
import { memoise } from "../text/memo.ts";
import { nameWords } from "../text/words.ts";
import { isCommandPosition, isReference, literalEnd, mayBeProgram } from "./shell.ts";
import { eachMatch, PLACEHOLDER, textBefore, type Span } from "./spans.ts";

/** Shorter values turn up in any text by chance. */
const SHORTEST = 4;
/** Shorter values are masked only as whole words. */
const SHORTEST_INSIDE_WORDS = 7;
/** Each value costs a pass over the text. */
const MOST_VALUES = 200;

const MOST_PARTS = 4;

const OPERATORS = /[\s;&|<>(){}`'"\\$]+/;
const ALPHANUMERIC = /[A-Za-z0-9]/;
const ONLY_WORDS = /^[A-Za-z_ -]+$/;
const COMMAND_WORD =
  /^(?:commands?|cmds?|scripts?|shell|bash|sh|code|exec|run|argv|args|arguments|program|entrypoint|stdin|input|sql|query|statement)$/;

const isCommandField = memoise((field) => nameWords(field).some((word) => COMMAND_WORD.test(word)));

/** The values worth looking for, with the forms that they take in JSON and in URLs. */
export function knownForms(known: readonly string[]): string[] {
  const values = [...new Set(known)].filter((value) => value.length >= SHORTEST).slice(0, MOST_VALUES);
  const forms = values.flatMap((value) => [
    value,
    JSON.stringify(value).slice(1, -1),
    encodeURIComponent(value.toWellFormed()),
  ]);
  return [...new Set(forms)];
}

/** A password such as `amount` must not rename the field `amount`. */
export function isDistinctive(value: string): boolean {
  return value.length >= SHORTEST_INSIDE_WORDS && !ONLY_WORDS.test(value);
}

function isInert(value: string): boolean {
  return value.split(" ").every((word, index) => {
    return literalEnd(word, 0) === word.length && !isReference(word) && !(index > 0 && word.startsWith("-"));
  });
}

/**
 * What of a known value may be hidden in a request: an agent chooses its own "password", and could choose
 * the text of the command beside it. Of `S3cr3t&P@ss` the two halves may go, and of `x;reboot` nothing.
 */
export function inertParts(value: string): string[] {
  if (isInert(value)) return [value];
  return value
    .split(OPERATORS, MOST_PARTS)
    .filter(
      (part) => isInert(part) && !ONLY_WORDS.test(part) && !mayBeProgram(part) && !part.startsWith("-"),
    );
}

function isPartOfCommand(text: string, start: number, value: string): boolean {
  if (value.includes(" ") || value.startsWith("-")) return true;
  if (/(?:[=:]| -p)["']?$/.test(textBefore(text, start, 4))) return false;
  return ONLY_WORDS.test(value) || (mayBeProgram(value) && isCommandPosition(text, start));
}

function isInsideWord(text: string, start: number, end: number): boolean {
  return ALPHANUMERIC.test(text.charAt(start - 1)) || ALPHANUMERIC.test(text.charAt(end));
}

/** Marks the characters of placeholders, so that the password `secret` isn't found in `[secret:password]`. */
function placeholderMarks(text: string): Uint8Array {
  const marks = new Uint8Array(text.length);
  eachMatch(PLACEHOLDER, text, (match) => marks.fill(1, match.index, match.index + match[0].length));
  return marks;
}

/** `reviewedField` is the name of the field, where the text is part of what a reviewer approves. */
export function findKnown(
  text: string,
  forms: readonly string[],
  into: Span[],
  reviewedField?: string,
): void {
  let marks: Uint8Array | undefined;
  for (const value of forms) {
    if (value.length > text.length) continue;
    for (let start = text.indexOf(value); start !== -1; start = text.indexOf(value, start + value.length)) {
      const end = start + value.length;
      marks ??= placeholderMarks(text);
      if (marks[start] || marks[end - 1]) continue;
      if (value.length < SHORTEST_INSIDE_WORDS && isInsideWord(text, start, end)) continue;
      if (reviewedField && isCommandField(reviewedField) && isPartOfCommand(text, start, value)) continue;
      into.push({ start, end, kind: "repeated" });
    }
  }
}
