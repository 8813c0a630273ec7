// `PASSWORD=…`, `password: …` and `"api_key": "…"`: a named key inside text.
import { looksRandom, QUOTE, type LiteralReader } from "./literal-reader.ts";
import type { KeyKind } from "./secret-keys.ts";
import { executedVariables, isCommandPosition } from "./shell.ts";
import { eachMatch, type Span } from "./spans.ts";
import { hideValue } from "./value-rest.ts";

const NAME = String.raw`[\w\u00c0-\u1fff\u3040-\ud7a3-]`;
const SEPARATOR = String.raw`[ \t]{0,16}(?:=>|:=|=(?!=)|:(?!:|//)|：)[ \t]{0,16}`;
const ASSIGNMENT = new RegExp(
  String.raw`(?<!${NAME})(${NAME}{2,80})(${QUOTE})\]?(${SEPARATOR})(${QUOTE})`,
  "g",
);
const SCHEME = /(?:bearer|basic|token|digest|apikey|bot)[ \t]{1,4}/iy;
const NEXT_COOKIE = /; ?[\w.-]{1,80}=/y;
const PASSPHRASE = /[A-Za-z0-9]{1,40}(?: [A-Za-z0-9]{1,40}){1,24}(?=\\{0,3}["']\s{0,16}[,}])/y;
const LINE_END = /[ \t]{0,16}(?:[\r\n"']|\\n|$)/y;

const PLAIN_WORD = /^[A-Za-z][a-z-]{0,40}$/;
const PROPERTY = /^[A-Za-z_]{1,30}(?:\.[A-Za-z_]{1,30}){1,4}(?:\[|!?$)/;
const VARIABLE = /^[a-z]{1,20}(?:_[a-z]{1,20}|[A-Z][a-z]{1,20}){1,4}$/;

function matchEnd(sticky: RegExp, text: string, position: number): number | undefined {
  sticky.lastIndex = position;
  return sticky.test(text) ? sticky.lastIndex : undefined;
}

function assignedKind(text: string, match: RegExpExecArray, keyKind: KeyKind): string | null {
  const { 1: name = "", 2: nameQuote, 3: separator = "", index } = match;
  const before = text.charAt(index - 1);
  // A shell runs what follows `NAME= `. `[secret:` starts a placeholder, and `:secret:` is part of an ARN.
  if ((!nameQuote && /^=\s/.test(separator)) || (name === "secret" && /[[:]/.test(before))) return null;
  return keyKind(before === "\\" ? name.replace(/^[nrt]/, "") : name);
}

/** Without quotes, the label may be part of a sentence or a program: `forgot password: please help`. */
function isBareSecret(text: string, end: number, value: string, separator: string): boolean {
  if (text[end] === "(" && !/\d/.test(value.slice(-80))) return false;
  if (separator === "=") return true;
  if (value.length < 3 || PROPERTY.test(value)) return false;
  if (VARIABLE.test(value) && (separator.includes("=") || text[end] === ",")) return false;
  return !PLAIN_WORD.test(value) || matchEnd(LINE_END, text, end) !== undefined;
}

/** Returns where the list of cookies ends. */
function findMoreCookies(reader: LiteralReader, position: number, into: Span[]): number {
  for (let start; (start = matchEnd(NEXT_COOKIE, reader.text, position));) {
    const value = reader.valueAt(start);
    position = start + value.length;
    if (looksRandom(value)) into.push({ start, end: position, kind: "cookie" });
  }
  return position;
}

export function findAssignments(reader: LiteralReader, keyKind: KeyKind, into: Span[]): void {
  const { text } = reader;
  let executed: Set<string> | undefined;
  eachMatch(ASSIGNMENT, text, (match) => {
    const kind = assignedKind(text, match, keyKind);
    if (!kind) return;
    const { 1: name = "", 2: nameQuote, 3: separator = "", 4: quote } = match;
    // In `TOKEN=bearer reboot`, the second word is a command.
    const afterScheme =
      separator === "=" && !quote ? undefined : matchEnd(SCHEME, text, ASSIGNMENT.lastIndex);
    const start = afterScheme ?? ASSIGNMENT.lastIndex;
    const value = reader.valueAt(start);
    let end = start + value.length;
    if (!value || (executed ??= executedVariables(text)).has(name)) return;
    if (!quote && !afterScheme && !isBareSecret(text, end, value, separator)) return;

    const isJsonString = nameQuote && quote && separator.includes(":") && !isCommandPosition(text, start);
    if (isJsonString) end = matchEnd(PASSPHRASE, text, start) ?? end;
    hideValue(reader, { start, end, kind }, into);
    ASSIGNMENT.lastIndex = kind === "cookie" ? findMoreCookies(reader, end, into) : end;
  });
}
