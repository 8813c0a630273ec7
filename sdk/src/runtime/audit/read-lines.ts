import { closeSync, openSync, readSync } from "node:fs";
import { LineSplitter, type Line } from "../../core/audit/lines.ts";

const CHUNK_BYTES = 64 * 1024;

/** Streams a file from the byte `from` to the byte `to`, passing over blank lines. */
export function* readLines(path: string, to = Infinity, from = 0): Generator<Line> {
  const descriptor = openSync(path, "r");
  const [buffer, lines] = [Buffer.alloc(CHUNK_BYTES), new LineSplitter()];
  try {
    for (
      let size, at = from;
      // With no position, a pipe can be read too.
      (size = readSync(descriptor, buffer, 0, Math.min(to - at, CHUNK_BYTES), from > 0 ? at : null)) > 0;
      at += size
    ) {
      yield* lines.push(buffer.subarray(0, size));
    }
    yield* lines.end();
  } finally {
    closeSync(descriptor);
  }
}
