// Secrets that have no format of their own, and are known by what stands before them.
import { findAssignments } from "./assignments.ts";
import { isGeneratedKey, isLikelySecret, type Form } from "./likelihood.ts";
import { LiteralReader, looksRandom, QUOTE, type TextRole } from "./literal-reader.ts";
import { findPairs } from "./pairs.ts";
import { namesGeneratedKey, type KeyKind } from "./secret-keys.ts";
import { eachMatch, spanAt, type Span } from "./spans.ts";
import { findInUrls } from "./urls.ts";
import { hideValue } from "./value-rest.ts";

function isBasicCredential(value: string): boolean {
  try {
    return /^[ -9;-~]*:[ -~]*$/.test(atob(value));
  } catch {
    return false;
  }
}

type Label = readonly [kind: string, before: RegExp, form: Form, accepts?: (value: string) => boolean];

const IN_HEADERS: readonly Label[] = [
  ["bearer_token", /\bbearer[ \t]{1,4}/gi, "literal", (value) => looksRandom(value) || value.length >= 20],
  ["basic_auth", /\bBasic[ \t]{1,4}(?=[A-Za-z0-9+/]{6})/g, "credential", isBasicCredential],
];
const IN_STATEMENTS: readonly Label[] = [
  ["password", /\bpass(?:word|phrase|code) (?:is|was|to):? ["']?/gi, "literal", looksRandom],
  // SQL's `PASSWORD '…'`, `PASSWORD FOR ann = '…'` and `PASSWORD('…')`.
  ["password", /\b(?:set)?password(?: [EN]?| for [^\s=]{1,120} ?= ?|\()\s{0,16}\\{0,3}'{1,2}/gi, "literal"],
  // Other quotes, or a line break, count only in a statement about a user.
  [
    "password",
    /password(?<=\b(?:create|alter) (?:user|role) [^;]{1,200})\s{1,16}(?:\\{0,3}["'](?=\w)|\$\w{0,16}\$)/gi,
    "literal",
  ],
  // Redis's configuration, and a `.netrc` file.
  ["password", /^requirepass ["']?/gm, "literal"],
  ["password", /password (?<=\blogin \S{1,80}\s{1,8}password )/g, "literal"],
];
const IDENTIFIED = String.raw`identified(?<=\b(?:user|grant|role)\b[^;]{0,200})`;
const IN_GRANTS: readonly Label[] = [
  [
    "password",
    new RegExp(
      String.raw`${IDENTIFIED} (?:with \w{1,40} )?(?:by|as)\s{1,8}(?:password )?\\{0,3}["']{1,2}`,
      "gi",
    ),
    "literal",
  ],
  [
    "password",
    /identified by (?<=\b(?:user|role|to) \S{1,80}\s{1,16}identified by )(?!(?:password|random|values)\b)/gi,
    "literal",
  ],
];
/** DuckDB's and SQLCipher's statements. */
const IN_DATABASE_KEYS: readonly Label[] = [
  ["secret", /secret (?<=\bcreate [^;]{1,300})\\{0,3}'/gi, "literal"],
  ["password", /\bpragma (?:re)?key ?= ?\\{0,3}["']/gi, "literal"],
];
/** Short flags mean a password only to certain programs. */
const IN_COMMANDS: readonly Label[] = [
  ["password", / (?:-u|--user)(?<=\bcurl\b[^\n;|]{0,200})[ =]?["']?[\w.@+-]{0,80}:/g, "credential"],
  ["password", / -p(?<=\b(?:mysql|mariadb)[a-z]{0,5} (?:[^\n;|&]{0,200} )?-p)["']?(?!\d+:\d)/g, "credential"],
  ["password", /\bsshpass -p ?["']?/g, "credential"],
  [
    "password",
    / -[ap] (?<=\bredis-cli\b[^\n;|&]{0,200}a |\bdocker login\b[^\n;|&]{0,200}p )["']?/g,
    "credential",
  ],
];
/** Most texts have no clue, and are read once for all of the labels. */
const LABELS: readonly (readonly [clue: RegExp, labels: readonly Label[]])[] = [
  [/bearer[ \t]|basic[ \t]/i, IN_HEADERS],
  [/pass(?:word|phrase|code)[\s(]|requirepass /i, IN_STATEMENTS],
  [/identified /i, IN_GRANTS],
  [/secret \\{0,3}'|pragma (?:re)?key/i, IN_DATABASE_KEYS],
  [/ -[-uap]/i, IN_COMMANDS],
];
const ANY_LABEL = new RegExp(LABELS.map(([clue]) => clue.source).join("|"), "i");
const FLAG = new RegExp(String.raw`(?<![\w-])--([\w-]{2,80})[ \t]{1,16}${QUOTE}(?![-=])`, "g");
const HAS_SEPARATOR = /[:= \t：>(%;\\]/;

function hide(reader: LiteralReader, span: Span, form: Form, into: Span[]): void {
  span.unlikely = !isLikelySecret(reader.wholeValue(span.start, span.end), span.kind, form);
  hideValue(reader, span, into);
}

function findAfterLabels(reader: LiteralReader, into: Span[]): void {
  const labels = LABELS.flatMap(([clue, group]) => (clue.test(reader.text) ? group : []));
  for (const [kind, before, form, accepts] of labels) {
    eachMatch(before, reader.text, () => {
      const value = reader.valueAt(before.lastIndex);
      if (value && (accepts?.(value) ?? true))
        hide(reader, spanAt(before.lastIndex, value, kind), form, into);
    });
  }
}

function findAfterFlags(reader: LiteralReader, keyKind: KeyKind, into: Span[]): void {
  eachMatch(FLAG, reader.text, ({ 1: name = "" }) => {
    const kind = keyKind(name);
    const value = (kind || namesGeneratedKey(name)) && reader.valueAt(FLAG.lastIndex);
    if (!value) return;
    if (kind) hide(reader, spanAt(FLAG.lastIndex, value, kind), "literal", into);
    else if (isGeneratedKey(value)) into.push({ ...spanAt(FLAG.lastIndex, value, "key"), unlikely: true });
  });
}

export function findLabelled(text: string, role: TextRole, keyKind: KeyKind, into: Span[]): void {
  if (!HAS_SEPARATOR.test(text)) return;
  const reader = new LiteralReader(text, role);
  if (ANY_LABEL.test(text)) findAfterLabels(reader, into);
  if (text.includes("--")) findAfterFlags(reader, keyKind, into);
  findPairs(reader, keyKind, into);
  if (!/[:=：%]/.test(text)) return;
  findInUrls(reader, into);
  findAssignments(reader, keyKind, into);
}
