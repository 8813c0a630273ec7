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
  "Usage: npx tsx bench/routing.ts FILE [--part development|held-out] [--min-score N] [--min-lead N] [--cross-validate]";

const FOLDS = 5;
const SCORES = [0.3, 0.32, 0.34, 0.36, 0.38, 0.4, 0.42, 0.44, 0.46];
const LEADS = [0.1, 0.15, 0.2, 0.25, 0.3, 0.35];
/** How many right picks one wrong pick cancels, when thresholds are chosen. */
const WRONG_COST = 2.5;

function catalogHash({ capabilities }: Example): Buffer {
  const names = capabilities.map(({ name }) => name).sort();
  return createHash("sha256").update(names.join("\n")).digest();
}

/** Whole catalogs go to one side, so that the held-out part has catalogs that development never saw. */
function partOf(example: Example): string {
  return catalogHash(example).readUInt8() % 2 === 0 ? "development" : "held-out";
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

function routeAll(policy: HeuristicPolicy, examples: Example[]): Outcome[] {
  return examples.map((example) => ({
    ...example,
    chosen: policy.route(example.objective, example.capabilities).capability,
  }));
}

/** The share of right picks, less the cost of wrong ones, less the share that ran when nothing fits. */
function merit(outcomes: Outcome[]): number {
  const fitting = outcomes.filter(({ expected }) => expected !== null).length;
  let sum = 0;
  for (const { chosen, expected } of outcomes) {
    if (chosen === null) continue;
    if (expected === null) sum -= 1 / (outcomes.length - fitting);
    else sum += (chosen === expected ? 1 : -WRONG_COST) / fitting;
  }
  return sum;
}

/** Each catalog's outcomes under the thresholds that do best on the other folds' catalogs. */
function crossValidated(examples: Example[]): Outcome[] {
  const folds = examples.map((example) => catalogHash(example).readUInt8(1) % FOLDS);
  const runs = SCORES.flatMap((minScore) =>
    LEADS.map((minLead) => routeAll(new HeuristicPolicy({ minScore, minLead }), examples)),
  );
  return [...new Set(folds)].flatMap((fold) => {
    const merits = runs.map((run) => merit(run.filter((_, index) => folds[index] !== fold)));
    const best = runs[merits.indexOf(Math.max(...merits))] ?? [];
    return best.filter((_, index) => folds[index] === fold);
  });
}

/** The same goals with other catalogs, lest a setting profit from which sizes of catalog have a fit in the file. */
function variants(examples: Example[]): Record<string, Example[]> {
  const fitting = examples.filter(({ expected }) => expected !== null);
  return {
    "right one alone": fitting.map((example) => ({
      ...example,
      capabilities: example.capabilities.filter(({ name }) => name === example.expected),
    })),
    "right one removed": fitting.map((example) => ({
      ...example,
      capabilities: example.capabilities.filter(({ name }) => name !== example.expected),
      expected: null,
    })),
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
  options: {
    part: { type: "string" },
    "min-score": { type: "string" },
    "min-lead": { type: "string" },
    "cross-validate": { type: "boolean" },
  },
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
const examples = readFileSync(file, "utf8")
  .split("\n")
  .filter((line) => line.trim() !== "")
  .map((line) => JSON.parse(line) as Example)
  .filter((example) => !values.part || partOf(example) === values.part);
const outcomes = routeAll(policy, examples);

const rows: Record<string, ReturnType<typeof figures>> = { all: figures(outcomes) };
for (const groupOf of [partOf, ({ source }: Example): string => source ?? "all"]) {
  for (const group of [...new Set(outcomes.map(groupOf))].sort()) {
    rows[group] ??= figures(outcomes.filter((outcome) => groupOf(outcome) === group));
  }
}
for (const [name, variant] of Object.entries(variants(examples)))
  rows[name] = figures(routeAll(policy, variant));
if (values["cross-validate"]) rows["cross-validated"] = figures(crossValidated(examples));
console.table(rows);
console.log(`A short goal among four names: ${microsecondsPerShortGoal(policy).toFixed(1)} µs`);
