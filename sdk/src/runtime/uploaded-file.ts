import type { Pawprint } from "../core/pawprint/pawprint.ts";
import { sha256 } from "./crypto.ts";

/** A Pawprint as a console gets it, and the hash by which records name it. */
export function uploadOf(pawprint: Pawprint): { hash: string; source: string } {
  const source = pawprint.uploadSource ?? pawprint.source;
  return { hash: sha256(source), source };
}
