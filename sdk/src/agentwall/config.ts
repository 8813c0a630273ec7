import { existsSync } from "node:fs";
import type { RE2JS } from "re2js";
import { RISK_LEVELS, stricter, type RiskLevel } from "../core/classify/verbs.ts";
import { formatProblem, PawprintError, ValueError } from "../core/pawprint/errors.ts";
import {
  isEmpty,
  listOf,
  record,
  tryRead,
  type Notes,
  type Shape,
  type ValueOf,
} from "../core/pawprint/shape.ts";
import { suggestFrom } from "../core/pawprint/suggest.ts";
import { readTree } from "../core/pawprint/tree.ts";
import * as value from "../core/pawprint/values.ts";
import { compilePattern } from "../core/policy/pattern.ts";
import { readText } from "../runtime/read-text.ts";
import type { Rule } from "./rules.ts";

/** agentwall's settings can't be used. The message lists each fault with its place. */
export class ConfigError extends Error {
  override readonly name = "ConfigError";
}

const DEFAULT_FILES = ["agentwall.yaml", "agentwall.yml", "agentwall.json"];

const level = value.choice<RiskLevel>([...RISK_LEVELS]);

/** A key left empty by a slip of indentation must not read as "never ask". */
const levels: Shape<RiskLevel[]> = {
  schema: {},
  read(node, label, notes) {
    if ((node.kind === "list" ? node.items : [node]).some(isEmpty))
      throw new ValueError(`"${label}" is left empty.`, "Name the levels, or write [] to ask about none.");
    return listOf(level).read(node, label, notes);
  },
};

const pattern: Shape<RE2JS> = {
  schema: {},
  read(node, label, notes) {
    const trimmed = value.text().read(node, label, notes);
    // A space at either end is part of the pattern.
    return compilePattern(node.kind === "scalar" ? node.text : trimmed);
  },
};

const ruleFields = record(
  { name: value.text(), classification: level, tool_pattern: pattern, argument_pattern: pattern },
  { required: ["classification"] },
);

const rule: Shape<Rule> = {
  schema: {},
  read(node, label, notes) {
    const read = ruleFields.read(node, label, notes);
    if (!("tool_pattern" in read || "argument_pattern" in read))
      throw new ValueError("This rule has no pattern.", 'To match every call, write tool_pattern: ".*".');
    const { name = `line ${node.line}`, classification, tool_pattern, argument_pattern } = read;
    return { name, level: classification, tool: tool_pattern, args: argument_pattern };
  },
};

const settings = record({
  agent_id: value.text(),
  approval: record({ levels, provider: value.choice(["terminal", "webhook", "console"]) }),
  logging: record({ sink: value.choice(["file", "stdout", "stderr", "none"]), path: value.text() }),
  webhook: record({ url: value.prose(), timeout_seconds: value.number({ minimum: 0.001 }) }),
  default_classification: level,
  redact_keys: value.namesOf(value.text()),
  rules: listOf(rule),
});

type Settings = ValueOf<typeof settings>;

const commas = (text: string): string[] => (text === "[]" ? [] : text.split(",").map((item) => item.trim()));

/** Each variable, by what follows `AGENTWALL_`, as the piece of a file that it stands for. */
const OVERRIDES: Record<string, (text: string) => object> = {
  CONFIG: () => ({}),
  AGENT_ID: (agent_id) => ({ agent_id }),
  APPROVAL_LEVELS: (text) => ({ approval: { levels: commas(text) } }),
  APPROVAL_PROVIDER: (provider) => ({ approval: { provider } }),
  LOGGING_SINK: (sink) => ({ logging: { sink } }),
  LOG_SINK: (sink) => ({ logging: { sink } }),
  LOGGING_PATH: (path) => ({ logging: { path } }),
  LOG_PATH: (path) => ({ logging: { path } }),
  WEBHOOK_URL: (url) => ({ webhook: { url } }),
  WEBHOOK_TIMEOUT_SECONDS: (timeout_seconds) => ({ webhook: { timeout_seconds } }),
  DEFAULT_CLASSIFICATION: (default_classification) => ({ default_classification }),
  REDACT_KEYS: (text) => ({ redact_keys: commas(text) }),
};

export interface Config {
  agent: string;
  /** The levels that need approval. */
  asks: RiskLevel[];
  provider: "terminal" | "webhook" | "console";
  sink: "file" | "stdout" | "stderr" | "none";
  path: string;
  webhook: { url: string | undefined; timeoutMs: number };
  floor: RiskLevel;
  redactKeys: string[];
  rules: Rule[];
}

/** The file or the given settings, under the environment's overrides. Throws a ConfigError. */
export function loadConfig(source: string | URL | object | undefined): Config {
  const layers = [...fromEnvironment(), ...fromSource(source)];
  const first = <T>(pick: (layer: Settings) => T | undefined): T | undefined =>
    layers.map(pick).find((each) => each !== undefined);
  const listed = first(({ approval }) => approval?.levels) ?? ["destructive"];
  const url = first(({ webhook }) => webhook?.url);
  return {
    agent: first(({ agent_id }) => agent_id) ?? "agentwall",
    // The classifier can raise a call's level, which must never take it out of review.
    asks: RISK_LEVELS.filter((asked) => listed.some((each) => stricter(asked, each) === asked)),
    provider: first(({ approval }) => approval?.provider) ?? (url ? "webhook" : "terminal"),
    sink: first(({ logging }) => logging?.sink) ?? "file",
    path: first(({ logging }) => logging?.path) ?? ".agentwall/events.jsonl",
    webhook: { url, timeoutMs: (first(({ webhook }) => webhook?.timeout_seconds) ?? 30) * 1_000 },
    floor: first((layer) => layer.default_classification) ?? "safe",
    redactKeys: layers.flatMap(({ redact_keys = [] }) => redact_keys),
    rules: first(({ rules }) => rules) ?? [],
  };
}

function fromEnvironment(): Settings[] {
  return Object.entries(process.env).flatMap(([name, text]) => {
    if (!name.startsWith("AGENTWALL_") || !text?.trim()) return [];
    const override = OVERRIDES[name.slice("AGENTWALL_".length)];
    if (override) return read(JSON.stringify(override(text.trim())), name);
    const known = Object.keys(OVERRIDES).map((each) => `AGENTWALL_${each}`);
    throw new ConfigError(`There is no setting ${name}. ${suggestFrom(name, known)}`);
  });
}

function fromSource(source: string | URL | object | undefined): Settings[] {
  if (typeof source === "object" && !(source instanceof URL)) return [read(JSON.stringify(source), "config")];
  const named = source ?? process.env.AGENTWALL_CONFIG?.trim();
  const [path, another] = named ? [named] : DEFAULT_FILES.filter((file) => existsSync(file));
  if (another) throw new ConfigError(`There is both ${path} and ${another}. Remove one.`);
  if (!path) return [];
  const text = readText(path);
  if (text === undefined) throw new ConfigError(`There is no agentwall configuration at ${path}.`);
  return [read(text, String(path), true)];
}

function read(text: string, origin: string, isFile = false): Settings {
  const notes: Notes = { problems: [], inert: [] };
  try {
    const found = tryRead(settings, readTree(text, "configuration", "one setting"), "agentwall", notes);
    if (found && notes.problems.length === 0) return found;
  } catch (error) {
    if (!(error instanceof PawprintError)) throw error;
    notes.problems = error.problems;
  }
  const faults = notes.problems.map((problem) =>
    isFile ? formatProblem(problem) : [problem.message, problem.suggestion ?? []].flat().join(" "),
  );
  throw new ConfigError([`${origin} is not valid:`, ...faults].join("\n  "));
}
