import { MAX_BODY_BYTES } from "../protocol/limits.ts";

/** Well over the largest event, so that a file with no line breaks is never held whole. */
const MAX_LINE_LENGTH = 2 * MAX_BODY_BYTES;

export interface Line {
  /** From 1. */
  line: number;
  /** Trimmed. Undefined if the line is over the limit. */
  text: string | undefined;
}

/** Cuts UTF-8 into lines as it comes, passing over blank ones. */
export class LineSplitter {
  readonly #decoder = new TextDecoder();
  readonly #longest: number;
  #line = 1;
  #text: string | undefined = "";
  #afterReturn = false;

  constructor(longest = MAX_LINE_LENGTH) {
    this.#longest = longest;
  }

  push(bytes: Uint8Array): Line[] {
    const decoded = this.#decoder.decode(bytes, { stream: true });
    // A CRLF can lie across two chunks.
    const chunk = this.#afterReturn && decoded.startsWith("\n") ? decoded.slice(1) : decoded;
    this.#afterReturn = decoded.endsWith("\r");
    return chunk.split(chunk.includes("\r") ? /\r\n?|\n/ : "\n").flatMap((piece, index) => {
      const ended = index === 0 ? [] : this.end();
      const text = this.#text;
      this.#text =
        text === undefined || text.length + piece.length > this.#longest ? undefined : text + piece;
      return ended;
    });
  }

  /** Ends the line at hand, as the end of the file does. */
  end(): Line[] {
    const ended = { line: this.#line++, text: this.#text?.trim() };
    this.#text = "";
    return ended.text === "" ? [] : [ended];
  }
}
