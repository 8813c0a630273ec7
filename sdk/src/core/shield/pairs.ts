// A name and its value as two items: `<password>…</password>`, `name="password" value="…"`, `("PASSWORD", "…")`.
import { isGeneratedKey, isLikelySecret } from "./likelihood.ts";
import { QUOTE, type LiteralReader } from "./literal-reader.ts";
import { namesGeneratedKey, type KeyKind } from "./secret-keys.ts";
import { eachMatch, matchEnd, type Span } from "./spans.ts";
import { hideValue } from "./value-rest.ts";

const NAME = String.raw`([\w.:-]{2,80})`;
const SPACE = String.raw`(?:\s|\\[nrt]){0,80}`;
const TEXT_START = String.raw`>${SPACE}(?:<!\[CDATA\[)?(?=[^\s<])`;

/** Not any tag: to a shell, `name="password">a reboot</tmp>b` is a command with redirections. */
const SETTING = "(?:property|prop|entry|param|parameter|setting|option|field|item|value|string)";

/** Each captures a name, and ends where its value starts. */
const PAIRS: readonly (readonly [clue: string, pattern: RegExp])[] = [
  ["</", new RegExp(String.raw`<${NAME}(?: [^<>]{0,300})?${TEXT_START}(?=[^<]{1,512}</\1>)`, "g")],
  [
    "</",
    new RegExp(
      String.raw` (?:name|key)=${QUOTE}${NAME}${QUOTE}(?:>${SPACE}<value)?${TEXT_START}(?=[^<]{1,512}</${SETTING}>)`,
      "g",
    ),
  ],
  [
    "</",
    new RegExp(
      String.raw`<(?:name|key)>${NAME}</\w{3,4}>${SPACE}<(?:value|string)${TEXT_START}(?=[^<]{1,512}</${SETTING}>)`,
      "gi",
    ),
  ],
  [
    "alue",
    new RegExp(
      String.raw`[vV]alue(?=${QUOTE} ?[:=])(?<=(?:[nN]ame|[kK]ey)${QUOTE} ?[:=] ?${QUOTE}${NAME}${QUOTE},?${SPACE}${QUOTE}.alue)${QUOTE} ?[:=] ?${QUOTE}`,
      "g",
    ),
  ],
  // The attributes of one tag, in either order and with others between them.
  [
    "alue=",
    new RegExp(
      String.raw` value=(?<=<\w[^<>]{0,200} (?:name|key)=${QUOTE}${NAME}${QUOTE} [^<>]{1,200})${QUOTE}`,
      "g",
    ),
  ],
  [
    "alue=",
    new RegExp(
      String.raw` value=(?<=<\w[^<>]{0,200})${QUOTE}(?=[^<>]{1,512}? (?:name|key)=${QUOTE}${NAME})`,
      "g",
    ),
  ],
  ["&lt;/", new RegExp(String.raw`&lt;${NAME}&gt;(?=[^&]{1,512}&lt;/\1&gt;)`, "g")],
  ["u003c/", new RegExp(String.raw`u003c${NAME}\\u003e(?=[^\\]{1,512}\\u003c/\1\\)`, "g")],
  [
    "(",
    new RegExp(
      String.raw`\((?=\s?["'])(?<=(?:define|[sS]et\w{0,12}|put\w{0,6}).)\s?["']${NAME}["'], ?["']`,
      "g",
    ),
  ],
  ["ENV ", new RegExp(String.raw`\bENV ${NAME} +${QUOTE}`, "g")],
  ["#define ", new RegExp(String.raw`#define ${NAME}[ \t]{1,40}\\{0,3}"`, "g")],
  [" string = ", new RegExp(String.raw`\b(?:var|const) ${NAME} string = \\{0,3}"`, "g")],
];
const ANY_CLUE = /(?:<|&lt;|u003c)\/|alue|\(\s?["']|ENV |#define | string = /;
const BEFORE_CLOSING_TAG = /[^<\n]{0,512}?(?=\s{0,80}(?:\]\]>)?<\/)/y;
/** In a request, these go whole if the closing tag follows at once, which a shell would fail to open as a file. */
const PLAIN_WORDS = /^[\w !@#%^*+=.,:?~-]*$/;

export function findPairs(reader: LiteralReader, keyKind: KeyKind, into: Span[]): void {
  const { text, role } = reader;
  if (!ANY_CLUE.test(text)) return;
  for (const [clue, pattern] of PAIRS) {
    if (!text.includes(clue)) continue;
    eachMatch(pattern, text, ({ 1: name = "" }) => {
      const named = keyKind(name);
      const start = pattern.lastIndex;
      const value = named || namesGeneratedKey(name) ? reader.valueAt(start) : "";
      if (!value || (!named && !isGeneratedKey(value))) return;
      const kind = named ?? "key";
      let end = start + value.length;
      const textEnd = clue === "</" ? matchEnd(BEFORE_CLOSING_TAG, text, start) : undefined;
      const whole = textEnd ? text.slice(start, textEnd) : reader.wholeValue(start, end);
      if (
        textEnd &&
        (role !== "request" || textEnd < end || (PLAIN_WORDS.test(whole) && text[textEnd] === "<"))
      )
        end = textEnd;
      hideValue(
        reader,
        { start, end, kind, unlikely: !named || !isLikelySecret(whole, kind, "literal") },
        into,
      );
    });
  }
}
