import { readLines } from "../../runtime/audit/read-lines.ts";
import { CommandError } from "./command.ts";

export const MAX_LISTED = 100;

/** Streams what `read` makes of each line, which is undefined for a torn one. Throws if the file is no log at all. */
export function* readLog<Item>(
  file: string,
  read: (text: string, line: number) => Item | undefined,
  bytes?: number,
): Generator<{ line: number; item: Item | undefined }> {
  let [count, isLog] = [0, false];
  for (const { line, text = "" } of readLines(file, bytes)) {
    const item = read(text, line);
    count++;
    isLog ||= item !== undefined;
    yield { line, item };
  }
  // One line alone may be the first write, torn.
  if (isLog || count <= 1) return;
  const message = `No line of ${file} is an event. A log is UTF-8, with one JSON event to a line.`;
  throw new CommandError("invalid_file", message);
}
