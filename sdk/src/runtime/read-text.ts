import { readFileSync, statSync } from "node:fs";

const MAX_FILE_BYTES = 1024 * 1024;

/** The text of a small UTF-8 file, or undefined if there is no such file. */
export function readText(path: string | URL): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) return undefined;
  if (stats.size > MAX_FILE_BYTES) throw new RangeError(`${String(path)} is over the limit of 1 MB.`);
  return new TextDecoder().decode(readFileSync(path));
}
