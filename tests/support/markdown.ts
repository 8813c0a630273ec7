import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./storage.ts";

const FENCED = /^ *```(\w*)\n(.*?)^ *```$/gms;

/** A page of the manual, by its path from the repository's root. */
export function readPage(path: string) {
  const text = readFileSync(join(ROOT, path), "utf8");
  return {
    blocks: [...text.matchAll(FENCED)].map(([, language, code]) => ({ language, code })),
    prose: text.replace(FENCED, ""),
  };
}
