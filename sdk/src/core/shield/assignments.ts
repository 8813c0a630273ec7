// `PASSWORD=…`, `password: …` and `"api_key": "…"`: a named key inside text.
import { isGeneratedKey, isLikelySecret, type Form } from "./likelihood.ts";
import { looksRandom, QUOTE, type LiteralReader } from "./literal-reader.ts";
import { isRandom } from "./randomness.ts";
import { namesGeneratedKey, namesLikelyKey, type KeyKind } from "./secret-keys.ts";
import { executedVariables, isCommandPosition, mayBeProgram } from "./shell.ts";
import { eachMatch, matchEnd, textBefore, type Span } from "./spans.ts";
import { hideValue } from "./value-rest.ts";

const NAME = String.raw`[\w\u00c0-\u1fff\u3040-\ud7a3-]`;
/** It starts at the separator and looks back for the name, since a text has far fewer separators than words. */
const ASSIGNMENT = new RegExp(
  String.raw`[:=：](?<=(?<!${NAME})(${NAME}{2,80})(${QUOTE})\]?([ \t]{0,16}).)(?:(?<==)(?:>|(?!=))|(?<=:)(?:=|(?!:|//))|(?<=：))[ \t]{0,16}`,
  "g",
);
/** A declaration's type, as in `password: str = "…"`, and what may stand before a string's quote. */
const OPENING = new RegExp(
  String.raw`(?:(?:[\w&.[\]?]{1,40}(?: \| \w{1,20})? = )?(?:[bruLN@](?=["']))?(?:"""|\\{0,3}["']))?`,
  "y",
);
const SCHEME = /(?:bearer|basic|token|digest|apikey|bot)[ \t]{1,4}/iy;
const NEXT_COOKIE = /; ?[\w.-]{1,80}=/y;
const PASSPHRASE = /[A-Za-z0-9]{1,40}(?: [A-Za-z0-9]{1,40}){1,24}(?=\\{0,3}["']\s{0,16}[,}])/y;
const LINE_END = /[ \t]{0,16}(?:[\r\n"'#]|\\n|$)/y;
const CODE_GOES_ON = /[,)<]|\]|[ \t]{1,16}(?:[=|?+]|&&|(?:or|if|as) )/y;

const PLAIN_WORD = /^[A-Za-z][a-z-]{0,40}$/;
const IDENTIFIER = /^[A-Za-z_]{1,60}$/;
const EXPRESSION =
  /^[@!*[]*(?:[\w.]{1,60}(?:\[|\?\.|(?<=this)\.#|::|,[\w.]+[:=])|[A-Za-z_]{1,40}(?:\.[A-Za-z_]{1,40}){1,6}(?:\[|\?|!?$))/;
const VARIABLE = /^[a-z]{1,20}(?:_[a-z]{1,20}|[A-Z][a-z]{1,20}){1,4}$/;
/** What ends with a label and is none: the public address of a README's badge, or a type's name in quotes. */
const NO_LABEL = /(?:\.svg\?token|::\w+")$/;
const ENVIRONMENT_NAME = /^[A-Z][A-Z\d_]+$/;

interface Assignment {
  name: string;
  /** With the spaces around it. */
  separator: string;
  value: string;
  end: number;
}

/** Without quotes, the label may be part of a program or a sentence: `forgot password: please help`. */
function isNoValue(text: string, { name, separator, value, end }: Assignment): boolean {
  const head = value.slice(0, 200);
  if (text[end] === "(" && !/\d/.test(value.slice(-80))) return true;
  if (separator === "=" && ENVIRONMENT_NAME.test(name) && matchEnd(CODE_GOES_ON, text, end) === undefined)
    return false;
  if (EXPRESSION.test(head) && (separator !== "=" || /[[?]|,.*=|^(?:self|this)\./.test(head)))
    return !isRandom(head);
  if (IDENTIFIER.test(head) && !isRandom(head)) {
    const [word, label] = [head.toLowerCase(), name.toLowerCase().replace(/^_+/, "")];
    // `newPassword` is a variable, but `mysecretpassword` is not, nor is anything else in `Password=…;`.
    const mayExtendName = separator !== "=" && !PLAIN_WORD.test(head);
    const repeatsName = separator !== ": " && (word === label || (mayExtendName && word.endsWith(label)));
    if (repeatsName || (!PLAIN_WORD.test(head) && matchEnd(CODE_GOES_ON, text, end) !== undefined))
      return true;
  }
  if (separator === "=") return false;
  if (value.length < 3 || (VARIABLE.test(head) && separator.includes("="))) return true;
  return PLAIN_WORD.test(head) && matchEnd(LINE_END, text, end) === undefined;
}

function formOf(text: string, { name, separator, value, end }: Assignment, isQuoted: boolean): Form {
  const goesOn = !isQuoted && (text[end] === "(" || matchEnd(CODE_GOES_ON, text, end) !== undefined);
  if (separator === "=" && ENVIRONMENT_NAME.test(name) && !goesOn) return "credential";
  if (isQuoted) return "literal";
  // `hunter2` may be a variable too, but hardly beside a password's label.
  const isName =
    /^[\w$.]+$/.test(value.slice(0, 200)) &&
    !(/^[A-Za-z][a-z]{3,}\d+$/.test(value) && /pass|pwd/i.test(name));
  const isStatement =
    goesOn || (separator === " = " && value.includes(".")) || (text[end] === ";" && separator !== "=");
  // Code puts spaces around its `=`, or goes on after the value. A properties file or a query does neither.
  const isWords =
    IDENTIFIER.test(value) && (separator === "=" ? value.includes("_") : separator.includes("="));
  return isWords || (isName && isStatement) || EXPRESSION.test(value.slice(0, 200)) ? "bare" : "literal";
}

/** Returns where the list of cookies ends. */
function findMoreCookies(reader: LiteralReader, position: number, into: Span[]): number {
  for (let start; (start = matchEnd(NEXT_COOKIE, reader.text, position));) {
    const value = reader.valueAt(start);
    position = start + value.length;
    if (looksRandom(value))
      into.push({
        start,
        end: position,
        kind: "cookie",
        unlikely: !isLikelySecret(value, "cookie", "literal"),
      });
  }
  return position;
}

export function findAssignments(reader: LiteralReader, keyKind: KeyKind, into: Span[]): void {
  const { text } = reader;
  let executed: Set<string> | undefined;
  eachMatch(ASSIGNMENT, text, ({ 0: sign, 1: written = "", 2: nameQuote, 3: space, index }) => {
    // In escaped text, the `n` of `\npassword` belongs to the line break.
    const isEscaped = /^[nrt]/.test(written) && characterBefore(text, written, index) === "\\";
    const name = isEscaped ? written.slice(1) : written;
    const named = keyKind(name);
    if (!named && !namesGeneratedKey(name)) return;
    const separator = space + sign;
    // A shell runs what follows `NAME= `. `[secret:` starts a placeholder, and `:secret:` is part of an ARN.
    if (!nameQuote && /^=\s/.test(separator)) return;
    if (name === "secret" && /[[:]/.test(characterBefore(text, name, index))) return;

    const opened = matchEnd(OPENING, text, ASSIGNMENT.lastIndex) ?? ASSIGNMENT.lastIndex;
    const isQuoted = opened > ASSIGNMENT.lastIndex;
    // After a bare `=`, a shell takes the word that follows `bearer` for a command.
    const mayHaveScheme = named !== "password" && (isQuoted || separator !== "=");
    const afterScheme = mayHaveScheme ? matchEnd(SCHEME, text, opened) : undefined;
    const start = afterScheme ?? opened;
    const value = reader.valueAt(start);
    let end = start + value.length;
    if (!value || (!named && !isGeneratedKey(value))) return;
    const assignment = { name, separator, value, end };
    if (!isQuoted && !afterScheme && isNoValue(text, assignment)) return;
    // In PHP and Perl, `$password = "…"` itself looks like a variable that a shell runs.
    const isScriptData =
      characterBefore(text, name, index) === "$" &&
      (isRandom(value) || (looksRandom(value) && !mayBeProgram(value.toLowerCase())));
    if (!isScriptData && (executed ??= executedVariables(text)).has(name)) return;

    const kind = named ?? "key";
    const form = formOf(text, assignment, isQuoted || afterScheme !== undefined);
    const unlikely = named
      ? !isLikelySecret(reader.wholeValue(start, end), kind, form, name) ||
        NO_LABEL.test(textBefore(text, index, 30))
      : !(ENVIRONMENT_NAME.test(name) && namesLikelyKey(name));
    const isJsonString = nameQuote && isQuoted && sign.includes(":") && !isCommandPosition(text, start);
    if (isJsonString) end = matchEnd(PASSPHRASE, text, start) ?? end;
    hideValue(reader, { start, end, kind, unlikely }, into);
    // What is left to a model may hold another label, as in `token=a,password=…`.
    if (!unlikely || value.length > 200) ASSIGNMENT.lastIndex = end;
    if (kind === "cookie") ASSIGNMENT.lastIndex = findMoreCookies(reader, end, into);
  });
}

function characterBefore(text: string, name: string, separatorAt: number): string {
  return text.charAt(text.lastIndexOf(name, separatorAt) - 1);
}
