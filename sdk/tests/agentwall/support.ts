import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { Agentwall } from "../../src/agentwall/index.ts";
import { eventsIn } from "../runtime/support.ts";
import { folderWith } from "../skills/support.ts";

export const CONFIG = String.raw`# Uses each setting of agentwall's format.
approval:
  levels: ["destructive"]
logging:
  sink: file
  path: logs/wall.jsonl
webhook:
  url: null
  timeout_seconds: 12
default_classification: safe
redact_keys: ["badge", "token"]
rules:
  - name: scratch-is-free
    classification: safe
    tool_pattern: "^delete_note$"
    argument_pattern: "^scratch/"
  - name: wipes
    classification: destructive
    tool_pattern: "(?i)^(console|look)$"
    argument_pattern: "(?i)(wipe\\s+all|halt )"
  - name: drafts
    classification: cautious
    tool_pattern: "(?i)(keep|get)_draft"
`;

/** A wall made in a folder of its own, which holds these files. */
export function wallIn({ files = { "agentwall.yaml": CONFIG }, env = {}, ...options } = {}) {
  const folder = folderWith(files);
  const before = process.cwd();
  process.chdir(folder);
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  try {
    const wall = new Agentwall(options);
    onTestFinished(() => wall.close());
    return { wall, events: (path = "logs/wall.jsonl") => eventsIn(join(folder, path)) };
  } finally {
    vi.unstubAllEnvs();
    process.chdir(before);
  }
}
