import { hash, randomFillSync } from "node:crypto";

const ID_BYTES = 16;
/** Filled for many ids at once: every call takes two, and `randomUUID` costs several times more. */
const pool = Buffer.alloc(ID_BYTES * 256);
let used = pool.length;

export function sha256(data: string | Uint8Array): string {
  return hash("sha256", data, "hex");
}

/** It starts with the time, so that a database adds to the end of its indexes instead of all over them. */
export function newActionId(): string {
  return `act_${Date.now().toString(16).padStart(12, "0")}${randomId().slice(12)}`;
}

export function randomId(): string {
  if (used === pool.length) {
    randomFillSync(pool);
    used = 0;
  }
  return pool.toString("hex", used, (used += ID_BYTES));
}
