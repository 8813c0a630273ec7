import { readFileSync, statSync } from "node:fs";
import { decodeUtf8 } from "../core/text/utf8.ts";

const MAX_FILE_BYTES = 1024 * 1024;

/**
 * The text of a small UTF-8 file, or undefined if there is no such file. With `fatal` it throws on another encoding,
 * for a reader that would otherwise pass the damaged text on.
 */
export function readText(path: string | URL, { fatal = false } = {}): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) return undefined;
  if (stats.size > MAX_FILE_BYTES) throw new RangeError(`${String(path)} is over the limit of 1 MB.`);
  const bytes = readFileSync(path);
  return fatal ? decodeUtf8(bytes, String(path)) : new TextDecoder().decode(bytes);
}
