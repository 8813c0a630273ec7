import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { parsePawprint, Pawly, SkillService } from "../../src/index.ts";

export const SUPPORT = `id: support-worker
capabilities: [safe_reply, lookup_order, issue_refund]
boundaries:
  auto: [safe_reply, lookup_order]
  ask_first: [issue_refund]
  never: [delete_customer]
`;

export const REPLY = { capability: "safe_reply", args: { text: "Hello" } };
export const REFUND = { capability: "issue_refund", args: { amount: 40 } };

export function scratchPath(name: string) {
  const folder = mkdtempSync(join(tmpdir(), "pawly-runtime-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, name);
}

export function eventsIn(path: string) {
  return readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** A Pawly under local policy. `runs` lists what its default skills were called with. */
export function localAgent({ pawprint = SUPPORT, skills = {}, ...options } = {}) {
  const runs: { capability: string; args: object }[] = [];
  const names = ["safe_reply", "lookup_order", "issue_refund", "delete_customer", "cancel_order"];
  const logged = names.map((capability) => [capability, (args: object) => runs.push({ capability, args })]);
  const all = SkillService.local({ ...Object.fromEntries(logged), ...skills });
  const pawly = new Pawly(parsePawprint(pawprint), { skills: all, ...options });
  onTestFinished(() => pawly.close());
  return { pawly, runs };
}
