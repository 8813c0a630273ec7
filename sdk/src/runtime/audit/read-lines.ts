import { closeSync, openSync, readSync } from "node:fs";
import { LineSplitter, type Line } from "../../core/audit/lines.ts";

const CHUNK_BYTES = 64 * 1024;

/** Streams the first `bytes` of a file, passing over blank lines. */
export function* readLines(path: string, bytes = Infinity): Generator<Line> {
  const descriptor = openSync(path, "r");
  const [buffer, lines] = [Buffer.alloc(CHUNK_BYTES), new LineSplitter()];
  try {
    for (
      let size;
      (size = readSync(descriptor, buffer, 0, Math.min(bytes, CHUNK_BYTES), null)) > 0;
      bytes -= size
    ) {
      yield* lines.push(buffer.subarray(0, size));
    }
    yield* lines.end();
  } finally {
    closeSync(descriptor);
  }
}
