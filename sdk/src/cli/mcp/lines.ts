import type { Readable } from "node:stream";
import { visible } from "../../core/text/visible.ts";

export const LONGEST_MESSAGE = 128 * 1024 * 1024;
export const TOO_LONG = "A message is over the limit of 128 MB.";

/** Unlike `readline`, it has a limit, and splits only at line feeds: JSON may hold U+2028. Blank lines are skipped. */
export function onLines(stream: Readable, take: (line: string) => void, refuseTooLong: () => void): void {
  let held: string | undefined = "";
  const add = (piece: string): void => {
    if (held === undefined) return;
    held = held.length + piece.length > LONGEST_MESSAGE ? undefined : held + piece;
    if (held === undefined) refuseTooLong();
  };
  const finish = (): void => {
    const line = held?.trim();
    held = "";
    if (line) take(line);
  };
  stream.setEncoding("utf8").on("end", finish);
  stream.on("data", (chunk: string) =>
    chunk.split("\n").forEach((piece, index) => {
      if (index > 0) finish();
      add(piece);
    }),
  );
}

export function writeLine(line: string): void {
  process.stdout.write(`${line}\n`);
}

export function warn(message: string): void {
  process.stderr.write(`pawly: ${visible(message)}\n`);
}
