import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

export function percentile(samples, share) {
  return samples.toSorted((a, b) => a - b)[Math.min(Math.floor(samples.length * share), samples.length - 1)];
}

/**
 * The median of each contender's figure over several rounds, after one round to warm up. They take turns
 * within a round, so that a busy moment of the machine falls on all of them alike.
 */
export async function sideBySide(contenders, rounds = 7) {
  const samples = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = 0; round <= rounds; round++) {
    for (const [name, measure] of Object.entries(contenders)) {
      const figure = await measure();
      if (round > 0) samples[name].push(figure);
    }
  }
  return Object.fromEntries(
    Object.entries(samples).map(([name, figures]) => [name, percentile(figures, 0.5)]),
  );
}

/** How many times a second `callers` loops of `work` get through it, over `total` times in all. */
export async function rate(total, callers, work) {
  let started = 0;
  const began = performance.now();
  await Promise.all(
    Array.from({ length: callers }, async () => {
      while (started < total) await work(started++);
    }),
  );
  return (total * 1000) / (performance.now() - began);
}

const scratch = mkdtempSync(join(tmpdir(), "pawly-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

export function scratchFolder() {
  return mkdtempSync(join(scratch, "s-"));
}

export function printTable(title, rows) {
  const shown = (value) =>
    typeof value === "number" ? Number(value.toPrecision(3)).toLocaleString("en") : value;
  const columns = Object.keys(rows[0]);
  const lines = [columns, ...rows.map((row) => columns.map((column) => String(shown(row[column]))))];
  const widths = columns.map((_, index) => Math.max(...lines.map((line) => line[index].length)));
  console.log(`\n${title}\n`);
  for (const line of lines)
    console.log(`  ${line.map((cell, index) => cell.padEnd(widths[index])).join("   ")}`.trimEnd());
}

/** A figure for a call that didn't do its work would mean nothing. */
export function mustComplete({ status, error }) {
  if (status !== "completed") throw new Error(`A measured call was ${status}: ${error?.message}`);
}

const REPORT_USAGE = `data:text/javascript,process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))`;

export async function runNode(parameters, env) {
  const { stderr } = await promisify(execFile)(process.execPath, ["--import", REPORT_USAGE, ...parameters], {
    env,
  });
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr);
  return { cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, peakMb: maxRSS / 1024 };
}

export async function seconds(work) {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}
