import { hash, timingSafeEqual } from "node:crypto";
import { customAlphabet } from "nanoid";
import { SECRET_LENGTH } from "@/sdk/src/core/protocol/keys.ts";

const LOWER = "0123456789abcdefghijklmnopqrstuvwxyz";
const idBody = customAlphabet(LOWER, 14);

/** About 190 bits, so a plain hash is enough to store it. */
export const newSecret: () => string = customAlphabet(`${LOWER}ABCDEFGHIJKLMNOPQRSTUVWXYZ`, SECRET_LENGTH);

export function newId(kind: string): string {
  return `${kind}_${idBody()}`;
}

export function sha256(data: string | Uint8Array): string {
  return hash("sha256", data, "hex");
}

/** The time that it takes says nothing of either. */
export function isSameSecret(given: string, expected: string): boolean {
  return timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(expected)));
}
