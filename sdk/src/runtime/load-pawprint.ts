import { PawprintError } from "../core/pawprint/errors.ts";
import { parsePawprint } from "../core/pawprint/parse.ts";
import type { Pawprint } from "../core/pawprint/pawprint.ts";
import { Refusal } from "../core/refusal.ts";
import { readText } from "./read-text.ts";

/** Throws a Refusal (`missing_pawprint`) if there is no such file, and a PawprintError if it is invalid. */
export function loadPawprint(path: string | URL): Pawprint {
  const text = readText(path);
  if (text === undefined)
    throw new Refusal("missing_pawprint", `There is no Pawprint file at ${String(path)}.`);
  try {
    return parsePawprint(text);
  } catch (error) {
    throw error instanceof PawprintError ? new PawprintError(error.problems, String(path)) : error;
  }
}
