import { writeSync } from "node:fs";

/** One write, so that lines from several processes never interleave. */
export function appendLine(descriptor: number, line: string): void {
  const text = `${line}\n`;
  if (writeSync(descriptor, text) < Buffer.byteLength(text))
    throw new Error("The disk took only part of a line.");
}
