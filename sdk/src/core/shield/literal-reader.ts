import { dataQuotes } from "./quoting.ts";
import { isRandom } from "./randomness.ts";
import { isCommandPosition, isReference, literalEnd, mayBeProgram } from "./shell.ts";
import { textBefore } from "./spans.ts";

/**
 * A `request` is yet to be approved and run. An `outcome` only tells what happened. A `result` goes on to the
 * caller, who loses only what is likely a secret.
 */
export type TextRole = "request" | "outcome" | "result";

/** An opening or closing quote, escaped or not, or none. */
export const QUOTE = String.raw`(?:\\{0,3}["'])?`;

/** What follows a label in schemas, code and error messages. */
const NO_SECRET =
  /^(?:null|nil|none|undefined|true|false|yes|no|str|string|text|number|int|bool|boolean|any|required|optional|missing|invalid|incorrect|expired|empty|unknown|include|omit|same-origin|\[?redacted\]?|\[?hidden\]?|x{3,16})$/i;
const RANDOM = /[\d!@#$%^*+=]|[a-z][A-Z].{16}|[A-Z].*[a-z][A-Z].*[A-Z]/;
/** In JSON, a quote and a comma or brace follow a value. A shell would take those for part of the word. */
const MEMBER_END = /^\\?["'][,}]/;
const LONGEST_REST = 200;
const TO_CLOSING_QUOTE: Record<string, RegExp | undefined> = {
  '"': /^[^"\\\n]*(?=\\{0,3}"(?!\w))/,
  "'": /^[^'\\\n]*(?=\\{0,3}'(?!\w))/,
};
const BARE_REST = /^[;&|][^\s=]+(?!\S)/;
const MOST_PUNCTUATION = 3;

export function looksRandom(value: string): boolean {
  return value.length >= 6 && RANDOM.test(value.slice(0, 80));
}

/** Reads the value after a label. */
export class LiteralReader {
  readonly text: string;
  readonly role: TextRole;
  readonly opensData: (position: number) => boolean;
  /** The last word read. Labels inside it end where it does, so a long word is read once. */
  #word = { start: 0, end: 0 };

  constructor(text: string, role: TextRole) {
    this.text = text;
    this.role = role;
    this.opensData = dataQuotes(text);
  }

  /** The literal that starts here; empty if it is no secret or must stay in sight. */
  valueAt(start: number): string {
    const { text } = this;
    const end = this.#valueEnd(start);
    const value = text.slice(start, end);
    // Only in a request must what could be a variable stay in sight, even if it looks generated.
    const isGenerated =
      this.role !== "request" &&
      /^[$~].{11}/.test(value) &&
      /[a-z]\d|\d[a-z]/.test(value.slice(0, 80)) &&
      isRandom(value);
    if ((!isGenerated && isReference(value.slice(0, 200))) || NO_SECRET.test(value)) return "";
    const isOwnWord =
      /\s["']?$/.test(textBefore(text, start, 2)) && !MEMBER_END.test(text.slice(end, end + 3));
    return isOwnWord && mayBeProgram(value) && isCommandPosition(text, start) ? "" : value;
  }

  /** What follows a value's first literal, as far as the value could reach. */
  ahead(end: number, limit = Infinity): string {
    return this.text.slice(end, Math.min(limit, end + LONGEST_REST));
  }

  /** The rest of the value up to its closing quote, if it is in quotes. */
  quotedRest(start: number, ahead: string): string | undefined {
    return TO_CLOSING_QUOTE[this.text.charAt(start - 1)]?.exec(ahead)?.[0];
  }

  /** The value whose first literal this is, with any spaces and operators in it. */
  wholeValue(start: number, end: number): string {
    const ahead = this.ahead(end);
    const rest = this.quotedRest(start, ahead) ?? BARE_REST.exec(ahead)?.[0] ?? "";
    return this.text.slice(start, Math.min(end, start + LONGEST_REST)) + rest;
  }

  #valueEnd(start: number): number {
    const { text } = this;
    if (start < this.#word.start || start >= this.#word.end)
      this.#word = { start, end: literalEnd(text, start) };
    const wordEnd = this.#word.end;
    if (/["'\\]/.test(text.charAt(wordEnd))) return wordEnd;
    // Without quotes, the last marks belong to the sentence or the list.
    let end = wordEnd;
    while (end > Math.max(start, wordEnd - MOST_PUNCTUATION) && ",.]".includes(text.charAt(end - 1))) end--;
    return end;
  }
}
