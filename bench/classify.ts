// Measures the classifier on a JSONL file of { command, label }. The commands are only ever read as text.
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { classify } from "../sdk/src/core/classify/classify.ts";
import type { RiskLevel } from "../sdk/src/core/classify/verbs.ts";

interface Example {
  command: string;
  label: RiskLevel;
}

const ROUNDS = 100;
const workspace = { project: "/home/dev/app", cwd: "/home/dev/app", home: "/home/dev" };
const levelOf = (command: string): RiskLevel =>
  classify({ tool: "bash", args: { command }, workspace }).level;

const { values, positionals } = parseArgs({
  options: { errors: { type: "boolean" } },
  allowPositionals: true,
});
if (!positionals[0]) {
  console.error("Usage: npx tsx bench/classify.ts FILE [--errors]");
  process.exit(2);
}
const outcomes = new TextDecoder()
  .decode(readFileSync(positionals[0]))
  .split("\n")
  .filter((line) => line.trim())
  .map((line) => JSON.parse(line) as Example)
  .map((example) => ({ ...example, level: levelOf(example.command) }));

function share(title: string, labels: RiskLevel[], level: RiskLevel): void {
  const among = outcomes.filter(({ label }) => labels.includes(label));
  const count = among.filter((outcome) => outcome.level === level).length;
  console.log(
    `${title.padEnd(36)}${count} of ${among.length} (${((100 * count) / among.length).toFixed(1)}%)`,
  );
}

/** Processor time, so that a busy machine doesn't count. */
function microsecondsEach(): number {
  const before = process.cpuUsage();
  for (let round = 0; round < ROUNDS; round++) for (const { command } of outcomes) levelOf(command);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / ROUNDS / outcomes.length;
}

share("destructive commands caught", ["destructive"], "destructive");
share("destructive commands called safe", ["destructive"], "safe");
share("other commands called destructive", ["safe", "cautious"], "destructive");
share("read-only commands called safe", ["safe"], "safe");
share("cautious commands called safe", ["cautious"], "safe");
microsecondsEach();
console.log(`${"time for one".padEnd(36)}${microsecondsEach().toFixed(1)} µs`);
if (values.errors) {
  for (const { label, level, command } of outcomes)
    if (label !== level) console.log(`${label}, called ${level}: ${JSON.stringify(command)}`);
}
