import { PawprintError } from "../core/pawprint/errors.ts";
import { parsePawprint } from "../core/pawprint/parse.ts";
import type { Pawprint } from "../core/pawprint/pawprint.ts";
import { Refusal } from "../core/refusal.ts";
import { boundedCache } from "../core/text/memo.ts";
import { readText } from "./read-text.ts";

const MOST_SHARED = 32;
const parseOnce = boundedCache(MOST_SHARED, (text) => parsePawprint(text), Infinity);

/** Throws a Refusal (`missing_pawprint`) if there is no such file, and a PawprintError if it is invalid. */
export function loadPawprint(path: string | URL): Pawprint {
  return load(path, parsePawprint);
}

/** The file is read each time, but one text gives one object, so a Pawly for each request needn't compile it again. */
export function loadSharedPawprint(path: string | URL): Pawprint {
  return load(path, parseOnce);
}

function load(path: string | URL, parse: (text: string) => Pawprint): Pawprint {
  const text = readText(path);
  if (text === undefined)
    throw new Refusal("missing_pawprint", `There is no Pawprint file at ${String(path)}.`);
  try {
    return parse(text);
  } catch (error) {
    throw error instanceof PawprintError ? new PawprintError(error.problems, String(path)) : error;
  }
}
