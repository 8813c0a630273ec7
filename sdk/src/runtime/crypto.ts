import { hash, randomUUID } from "node:crypto";

export function sha256(text: string): string {
  return hash("sha256", text, "hex");
}

export function randomId(): string {
  return randomUUID().replaceAll("-", "");
}
