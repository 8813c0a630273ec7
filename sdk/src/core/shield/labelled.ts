// Secrets that have no format of their own, and are known by what stands before them.
import type { KeyKind } from "./secret-keys.ts";
import { executedVariables, isCommandPosition, isReference, literalEnd, mayBeProgram } from "./shell.ts";
import { eachMatch, textBefore, type Span } from "./spans.ts";

const QUOTE = String.raw`(?:\\{0,3}["'])?`;
const NAME = String.raw`[\w\u00c0-\u1fff\u3040-\ud7a3-]`;
const ASSIGNMENT = new RegExp(
  String.raw`(?<!${NAME})(${NAME}{2,80})(${QUOTE})\]?([ \t]{0,16}(?:=>|:=|=(?!=)|:(?!:|//)|：)[ \t]{0,16})(${QUOTE})`,
  "g",
);
const FLAG = new RegExp(String.raw`(?<![\w-])--([\w-]{2,80})[ \t]{1,16}${QUOTE}(?![-=])`, "g");
const SCHEME = /(?:bearer|basic|token|digest|apikey|bot)[ \t]{1,4}/iy;
const NEXT_COOKIE = /; ?[\w.-]{1,80}=/y;
const PASSPHRASE = /[A-Za-z0-9]{1,40}(?: [A-Za-z0-9]{1,40}){1,24}(?=\\{0,3}["']\s{0,16}[,}])/y;
const LINE_END = /[ \t]{0,16}(?:[\r\n"']|\\n|$)/y;

/** What follows a label in schemas, code and error messages. */
const NO_SECRET =
  /^(?:null|nil|none|undefined|true|false|yes|no|str|string|text|number|int|bool|boolean|any|required|optional|missing|invalid|incorrect|expired|empty|unknown|include|omit|same-origin|redacted|hidden|x{3,}|\[\w+\])$/i;
const PLAIN_WORD = /^[A-Za-z][a-z]*(?:-[a-z]+)*$/;
const CODE_NAME = /^[A-Za-z_]+(?:\.[A-Za-z_]+)+(?:\[|$)|^[a-z]+(?:_[a-z]+|[A-Z][a-z]+)+$/;
const LONGEST_PLAIN = 40;

function isPlainWord(value: string): boolean {
  return value.length <= LONGEST_PLAIN && PLAIN_WORD.test(value);
}

function looksRandom(value: string): boolean {
  return (
    value.length >= 6 && /[\d!@#$%^*+=]|[a-z][A-Z].{16}|[A-Z].*[a-z][A-Z].*[A-Z]/.test(value.slice(0, 80))
  );
}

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
  ["password", / (?:-u|--user)(?<=\bcurl\b[^\n;|]{0,200})[ =]?["']?[\w.@+-]{0,80}:/g],
  ["password", / -p(?<=\b(?:mysql|mariadb)[^\n;|]{0,200})["']?/g],
  ["password", /\bsshpass -p ?["']?/g],
  ["password", / -[ap] (?<=\bredis-cli\b[^\n;|]{0,200}a |\bdocker login\b[^\n;|]{0,200}p )["']?/g],
];
const ANY_LABEL = /bearer|basic|pass| -[-uap]/i;
// After `?` or `#` an `@` no longer ends a password, and hiding that would disguise the host.
const URL_PASSWORD = /(:\/\/[^\s:/?#"']{0,128}:)([^\s/?#"',]{1,512})@/g;
const HAS_SEPARATOR = /[:= \t：]/;

function matchEnd(sticky: RegExp, text: string, position: number): number | undefined {
  sticky.lastIndex = position;
  return sticky.test(text) ? sticky.lastIndex : undefined;
}

class LabelScan {
  readonly #text: string;
  readonly #spans: Span[];
  #executed: Set<string> | undefined;
  /** The last word read. Labels inside it end where it does, so a long word is read once. */
  #word = { start: 0, end: 0 };

  constructor(text: string, into: Span[]) {
    this.#text = text;
    this.#spans = into;
  }

  /** The literal that starts here, or nothing if it is no secret or must stay in sight. */
  #valueAt(start: number): string {
    const text = this.#text;
    if (start < this.#word.start || start >= this.#word.end)
      this.#word = { start, end: literalEnd(text, start) };
    let { end } = this.#word;
    const quoted = /["'\\]/.test(text.charAt(end));
    for (let cut = 0; !quoted && cut < 3 && end > start && ",.]".includes(text.charAt(end - 1)); cut++) end--;
    const value = text.slice(start, end);
    if (isReference(value.slice(0, 200)) || NO_SECRET.test(value.slice(0, 20))) return "";
    if (text[start] === "[" && value.length < 12) return "";
    const standsAlone = /\s["']?$/.test(textBefore(text, start, 2));
    return standsAlone && mayBeProgram(value) && isCommandPosition(text, start) && !this.#endsMember(end)
      ? ""
      : value;
  }

  /** In JSON, a quote and a comma or brace follow; a shell would take those for part of the word. */
  #endsMember(end: number): boolean {
    return /^\\?["'][,}]/.test(this.#text.slice(end, end + 3));
  }

  #hide(start: number, length: number, kind: string): number {
    if (length > 0) this.#spans.push({ start, end: start + length, kind });
    return start + length;
  }

  assignments(keyKind: KeyKind): void {
    const text = this.#text;
    eachMatch(ASSIGNMENT, text, ({ 1: name = "", 2: nameQuote, 3: separator = "", 4: quote, index }) => {
      const kind = keyKind(text[index - 1] === "\\" ? name.replace(/^[nrt]/, "") : name);
      // A shell runs what follows `NAME= `. `[secret:` starts a placeholder, and `:secret:` is part of an ARN.
      if (!kind || (!nameQuote && /^=\s/.test(separator))) return;
      if (name === "secret" && /[[:]/.test(text.charAt(index - 1))) return;

      const afterLabel = ASSIGNMENT.lastIndex;
      const afterScheme = separator === "=" && !quote ? undefined : matchEnd(SCHEME, text, afterLabel);
      const start = afterScheme ?? afterLabel;
      const value = this.#valueAt(start);
      if (!value || (this.#executed ??= executedVariables(text)).has(name)) return;
      if (!quote && !afterScheme && !this.#isBareSecret(value, start, separator)) return;

      const isJsonString = nameQuote && quote && separator.includes(":") && !isCommandPosition(text, start);
      const phraseEnd = isJsonString ? matchEnd(PASSPHRASE, text, start) : undefined;
      const end = this.#hide(start, phraseEnd ? phraseEnd - start : value.length, kind);
      ASSIGNMENT.lastIndex = kind === "cookie" ? this.#moreCookies(end) : end;
    });
  }

  /** Without quotes, the label may be part of a sentence or a program: `forgot password: please help`. */
  #isBareSecret(value: string, start: number, separator: string): boolean {
    const end = start + value.length;
    if (this.#text[end] === "(" && !/\d/.test(value)) return false;
    if (separator === "=") return true;
    if (
      value.length < 3 ||
      (value.length <= LONGEST_PLAIN && CODE_NAME.test(value) && separator.includes("="))
    )
      return false;
    return !isPlainWord(value) || matchEnd(LINE_END, this.#text, end) !== undefined;
  }

  #moreCookies(position: number): number {
    for (let start; (start = matchEnd(NEXT_COOKIE, this.#text, position));) {
      const value = this.#valueAt(start);
      if (looksRandom(value)) this.#hide(start, value.length, "cookie");
      position = start + value.length;
    }
    return position;
  }

  flags(keyKind: KeyKind): void {
    eachMatch(FLAG, this.#text, ({ 1: name = "" }) => {
      const kind = keyKind(name);
      if (kind) this.#hide(FLAG.lastIndex, this.#valueAt(FLAG.lastIndex).length, kind);
    });
  }

  labels(): void {
    for (const [kind, before, accepts] of LABELS) {
      eachMatch(before, this.#text, () => {
        const value = this.#valueAt(before.lastIndex);
        if (accepts?.(value) ?? true) this.#hide(before.lastIndex, value.length, kind);
      });
    }
  }

  urls(): void {
    eachMatch(URL_PASSWORD, this.#text, ({ 1: user = "", 2: password = "", index }) => {
      const literal = password.slice(0, literalEnd(password, 0));
      if (!isReference(literal)) this.#hide(index + user.length, literal.length, "password");
    });
  }
}

export function findLabelled(text: string, keyKind: KeyKind, into: Span[]): void {
  if (!HAS_SEPARATOR.test(text)) return;
  const scan = new LabelScan(text, into);
  if (ANY_LABEL.test(text)) scan.labels();
  if (text.includes("://")) scan.urls();
  if (text.includes("--")) scan.flags(keyKind);
  if (/[:=：]/.test(text)) scan.assignments(keyKind);
}
