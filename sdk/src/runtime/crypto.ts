import { hash, randomFillSync } from "node:crypto";
import { actionIdAt } from "../core/action/identity.ts";

const ID_BYTES = 16;
/** Filled for many ids at once: every call takes two, and `randomUUID` costs several times more. */
const pool = Buffer.alloc(ID_BYTES * 256);
let used = pool.length;

export function sha256(data: string | Uint8Array): string {
  return hash("sha256", data, "hex");
}

export function newActionId(): string {
  return actionIdAt(Date.now(), randomId());
}

export function randomId(): string {
  if (used === pool.length) {
    randomFillSync(pool);
    used = 0;
  }
  return pool.toString("hex", used, (used += ID_BYTES));
}
