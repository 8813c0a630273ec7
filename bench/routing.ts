// Measures HeuristicPolicy on a JSONL file of { objective, capabilities, expected, source? }.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { HeuristicPolicy } from "../sdk/src/core/routing/heuristic.ts";
import type { Route } from "../sdk/src/core/routing/router.ts";

interface Example {
  objective: string;
  capabilities: Route[];
  /** Null where nothing fits. */
  expected: string | null;
  source?: string;
}

type Outcome = Example & { chosen: string | null };

const USAGE =
  "Usage: npx tsx bench/routing.ts FILE [--part development|held-out] [--min-score N] [--min-lead N]";

/** Whole catalogs go to one side, so that the held-out part has catalogs that development never saw. */
function partOf({ capabilities }: Example): string {
  const names = capabilities.map(({ name }) => name).sort();
  return createHash("sha256").update(names.join("\n")).digest().readUInt8() % 2 === 0
    ? "development"
    : "held-out";
}

function share(outcomes: Outcome[], counts: (outcome: Outcome) => boolean): string {
  return outcomes.length === 0
    ? ""
    : `${((100 * outcomes.filter(counts).length) / outcomes.length).toFixed(1)}%`;
}

function figures(outcomes: Outcome[]): Record<string, string | number> {
  const fitting = outcomes.filter(({ expected }) => expected !== null);
  const unfitting = outcomes.filter(({ expected }) => expected === null);
  return {
    "one fits": fitting.length,
    right: share(fitting, ({ chosen, expected }) => chosen === expected),
    wrong: share(fitting, ({ chosen, expected }) => chosen !== null && chosen !== expected),
    "none fits": unfitting.length,
    "ran anyway": share(unfitting, ({ chosen }) => chosen !== null),
  };
}

function microsecondsPerShortGoal(policy: HeuristicPolicy): number {
  const routes = ["safe_reply", "lookup_order", "issue_refund", "delete_customer"].map((name) => ({ name }));
  const rounds = 100_000;
  const start = performance.now();
  for (let round = 0; round < rounds; round++) policy.route(`issue refund for order ${round}`, routes);
  return ((performance.now() - start) * 1000) / rounds;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { part: { type: "string" }, "min-score": { type: "string" }, "min-lead": { type: "string" } },
});
const [file] = positionals;
if (!file) {
  console.error(USAGE);
  process.exit(2);
}

const optionalNumber = (text?: string): number | undefined => (text === undefined ? undefined : Number(text));
const policy = new HeuristicPolicy({
  minScore: optionalNumber(values["min-score"]),
  minLead: optionalNumber(values["min-lead"]),
});
const outcomes = readFileSync(file, "utf8")
  .split("\n")
  .filter((line) => line.trim() !== "")
  .map((line) => JSON.parse(line) as Example)
  .filter((example) => !values.part || partOf(example) === values.part)
  .map((example): Outcome => ({
    ...example,
    chosen: policy.route(example.objective, example.capabilities).capability,
  }));

const rows: Record<string, ReturnType<typeof figures>> = { all: figures(outcomes) };
for (const groupOf of [partOf, ({ source }: Example): string => source ?? "all"]) {
  for (const group of [...new Set(outcomes.map(groupOf))].sort()) {
    rows[group] ??= figures(outcomes.filter((outcome) => groupOf(outcome) === group));
  }
}
console.table(rows);
console.log(`A short goal among four names: ${microsecondsPerShortGoal(policy).toFixed(1)} µs`);
