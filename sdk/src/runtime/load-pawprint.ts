import { readFileSync, statSync } from "node:fs";
import { parsePawprint } from "../core/pawprint/parse.ts";
import type { Pawprint } from "../core/pawprint/pawprint.ts";
import { Refusal } from "../core/refusal.ts";

const MAX_FILE_BYTES = 1024 * 1024;

/** Throws a Refusal (`missing_pawprint`) if there is no such file, and a PawprintError if it is invalid. */
export function loadPawprint(path: string | URL): Pawprint {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory())
    throw new Refusal("missing_pawprint", `There is no Pawprint file at ${String(path)}.`);
  if (stats.size > MAX_FILE_BYTES)
    throw new RangeError(`The Pawprint ${String(path)} is over the limit of 1 MB.`);
  return parsePawprint(new TextDecoder().decode(readFileSync(path)));
}
