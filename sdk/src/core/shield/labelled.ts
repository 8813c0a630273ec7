// Secrets that have no format of their own, and are known by what stands before them.
import { findAssignments } from "./assignments.ts";
import { LiteralReader, looksRandom, QUOTE, type TextRole } from "./literal-reader.ts";
import type { KeyKind } from "./secret-keys.ts";
import { isReference, literalEnd } from "./shell.ts";
import { eachMatch, spanAt, type Span } from "./spans.ts";
import { hideValue } from "./value-rest.ts";

function isBasicCredential(value: string): boolean {
  try {
    return /^[ -9;-~]*:[ -~]*$/.test(atob(value));
  } catch {
    return false;
  }
}

type Label = readonly [kind: string, before: RegExp, accepts?: (value: string) => boolean];

const LABELS: readonly Label[] = [
  ["bearer_token", /\bbearer[ \t]{1,4}/gi, (value) => looksRandom(value) || value.length >= 20],
  ["basic_auth", /\bBasic[ \t]{1,4}(?=[A-Za-z0-9+/]{6})/g, isBasicCredential],
  ["password", /\bpass(?:word|phrase|code) (?:is|was|to):? ["']?/gi, looksRandom],
  // Short flags mean a password only to certain programs.
  ["password", / (?:-u|--user)(?<=\bcurl\b[^\n;|]{0,200})[ =]?["']?[\w.@+-]{0,80}:/g],
  ["password", / -p(?<=\b(?:mysql|mariadb)[a-z]{0,5} (?:[^\n;|&]{0,200} )?-p)["']?(?!\d+:\d)/g],
  ["password", /\bsshpass -p ?["']?/g],
  ["password", / -[ap] (?<=\bredis-cli\b[^\n;|&]{0,200}a |\bdocker login\b[^\n;|&]{0,200}p )["']?/g],
];
const ANY_LABEL = /bearer|basic|pass| -[-uap]/i;
const FLAG = new RegExp(String.raw`(?<![\w-])--([\w-]{2,80})[ \t]{1,16}${QUOTE}(?![-=])`, "g");
// After `?` or `#` an `@` no longer ends a password, and hiding that would disguise the host.
const URL_PASSWORD = /(:\/\/[^\s:/?#"']{0,128}:)([^\s/?#"',]{1,512})@/g;
const HAS_SEPARATOR = /[:= \t：]/;

function findAfterLabels(reader: LiteralReader, into: Span[]): void {
  for (const [kind, before, accepts] of LABELS) {
    eachMatch(before, reader.text, () => {
      const value = reader.valueAt(before.lastIndex);
      if (value && (accepts?.(value) ?? true)) hideValue(reader, spanAt(before.lastIndex, value, kind), into);
    });
  }
}

function findAfterFlags(reader: LiteralReader, keyKind: KeyKind, into: Span[]): void {
  eachMatch(FLAG, reader.text, ({ 1: name = "" }) => {
    const kind = keyKind(name);
    const value = kind && reader.valueAt(FLAG.lastIndex);
    if (value) hideValue(reader, spanAt(FLAG.lastIndex, value, kind), into);
  });
}

function findInUrls(reader: LiteralReader, into: Span[]): void {
  eachMatch(URL_PASSWORD, reader.text, ({ 1: user = "", 2: password = "", index }) => {
    const literal = password.slice(0, literalEnd(password, 0));
    const start = index + user.length;
    if (!isReference(literal))
      hideValue(reader, spanAt(start, literal, "password"), into, start + password.length);
  });
}

export function findLabelled(text: string, role: TextRole, keyKind: KeyKind, into: Span[]): void {
  if (!HAS_SEPARATOR.test(text)) return;
  const reader = new LiteralReader(text, role);
  if (ANY_LABEL.test(text)) findAfterLabels(reader, into);
  if (text.includes("://")) findInUrls(reader, into);
  if (text.includes("--")) findAfterFlags(reader, keyKind, into);
  if (/[:=：]/.test(text)) findAssignments(reader, keyKind, into);
}
