import { closeSync, openSync, readSync } from "node:fs";
import { MAX_BODY_BYTES } from "../../core/protocol/limits.ts";

/** Well over the largest event, so that a file with no line breaks is never held whole. */
const MAX_LINE_LENGTH = 2 * MAX_BODY_BYTES;
const CHUNK_BYTES = 64 * 1024;

export interface Line {
  /** From 1. */
  line: number;
  /** Trimmed. Undefined if the line is over the limit. */
  text: string | undefined;
}

/** Streams the first `bytes` of a file, passing over blank lines. */
export function* readLines(path: string, bytes = Infinity): Generator<Line> {
  let line = 1;
  let text: string | undefined = "";
  for (const chunk of chunksOf(path, bytes)) {
    const pieces = chunk.split(chunk.includes("\r") ? /\r\n?|\n/ : "\n");
    for (const [index, piece] of pieces.entries()) {
      text = text === undefined || text.length + piece.length > MAX_LINE_LENGTH ? undefined : text + piece;
      if (index === pieces.length - 1) break;
      text = text?.trim();
      if (text !== "") yield { line, text };
      line++;
      text = "";
    }
  }
}

/** The text ends in a line break, and no chunk ends within a CRLF. */
function* chunksOf(path: string, bytes: number): Generator<string> {
  const descriptor = openSync(path, "r");
  const [buffer, decoder] = [Buffer.alloc(CHUNK_BYTES), new TextDecoder()];
  try {
    let held = "";
    for (
      let size;
      (size = readSync(descriptor, buffer, 0, Math.min(bytes, CHUNK_BYTES), null)) > 0;
      bytes -= size
    ) {
      const chunk = held + decoder.decode(buffer.subarray(0, size), { stream: true });
      held = chunk.endsWith("\r") ? "\r" : "";
      yield held ? chunk.slice(0, -1) : chunk;
    }
    yield "\n";
  } finally {
    closeSync(descriptor);
  }
}
