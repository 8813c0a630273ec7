import { resolve } from "node:path";
import { parseJsonObject } from "../../core/json.ts";
import { parsePawprint } from "../../core/pawprint/parse.ts";
import type { Pawprint } from "../../core/pawprint/pawprint.ts";
import { readText } from "../../runtime/read-text.ts";
import { parseFile } from "../support/read-file.ts";
import { CacheFile } from "./cache.ts";

/** Whether this run needed the YAML parser. */
export let hasParsed = false;

/** The file is read on every call, and parsed only when its text has changed. */
export function currentPawprint(file: string, codeFile: string): Pawprint {
  const cache = new CacheFile(resolve(file), codeFile);
  const saved = parseJsonObject(String(cache.read())) as Pawprint | undefined;
  if (saved?.source !== undefined && saved.source === readText(file)) return saved;

  hasParsed = true;
  const pawprint = parseFile(file, parsePawprint);
  cache.write(() => Buffer.from(JSON.stringify(pawprint)));
  return pawprint;
}
