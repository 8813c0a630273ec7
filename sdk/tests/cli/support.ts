import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { folderWith } from "../skills/support.ts";

export const SDK = join(import.meta.dirname, "../..");

export function node(cwd: string, ...parameters: string[]) {
  const { status, stdout, stderr } = spawnSync(process.execPath, parameters, { cwd, encoding: "utf8" });
  return { status, stdout, stderr };
}

/** The built command, run in a temporary folder that holds these files. */
export function projectWith(files: Record<string, string | Buffer> = {}) {
  const folder = folderWith(files);
  const pawly = (...parameters: string[]) => node(folder, join(SDK, "dist/cli.js"), ...parameters);
  const json = (...parameters: string[]) => JSON.parse(pawly(...parameters, "--json").stdout);
  return { folder, pawly, json };
}

export const WORKER = `id: shop
capabilities: [lookup_order, issue_refund]
boundaries:
  auto: [lookup_order, issue_refund]
  ask_first:
    - { capability: issue_refund, when: args.amount > 20 }
  never:
    - delete_customer
    - { capability: issue_refund, when: has(facts.paid) && args.amount > facts.paid }
    - { capability: lookup_order, when: now > timestamp("2100-01-01T00:00:00Z") }
`;
