// Measures masking on a JSONL file of ordinary calls, { args }: what it takes for a secret, and how fast it is.
import { readFileSync } from "node:fs";
import type { Json, JsonObject } from "../sdk/src/core/json.ts";
import { boundedRecord } from "../sdk/src/core/shield/bounded.ts";
import { findInjection } from "../sdk/src/core/shield/injection.ts";
import { maskPersonal } from "../sdk/src/core/shield/personal.ts";
import { Shield } from "../sdk/src/core/shield/secrets.ts";

const [file] = process.argv.slice(2);
if (!file) {
  console.error("Usage: npx tsx bench/masking.ts FILE");
  process.exit(2);
}

const shield = new Shield([]);
const calls = readFileSync(file, "utf8")
  .split("\n")
  .filter((line) => line.trim() !== "")
  .map((line) => (JSON.parse(line) as { args: JsonObject }).args);

function leaves(value: Json, field = ""): [field: string, text: string][] {
  if (typeof value !== "object" || value === null) return [[field, String(value)]];
  return Object.entries(value).flatMap(([key, inner]) => leaves(inner, Array.isArray(value) ? field : key));
}

/** How often each field was masked, and as what. */
function placeholders(values: Json[]): Record<string, number> {
  const counts: Record<string, number> = {};
  for (const [field, text] of values.flatMap((value) => leaves(value))) {
    for (const found of text.match(/\[(?:secret|personal):\w+\]/g) ?? []) {
      counts[`${field} ${found}`] = (counts[`${field} ${found}`] ?? 0) + 1;
    }
  }
  return counts;
}

const maskAll = (value: Json): Json => maskPersonal(shield.mask(value).value);
const inProse = calls
  .flatMap((args) => leaves(args))
  .map(([field, text]) => ({ [`${field} in prose`]: `It is ${text}.` }));
console.log(`${calls.length} calls, ${inProse.length} values`);
console.log("Calls with a secret:", calls.filter((args) => shield.mask(args).secrets.length > 0).length);
console.log("Calls with an injection phrase:", calls.filter((args) => findInjection(args)).length);
console.log("Masked, by field:", placeholders(calls.map(maskAll)));
console.log("Masked, with each value in a sentence:", placeholders(inProse.map(maskAll)));

const steps: Record<string, (args: JsonObject) => unknown> = {
  mask: (args) => shield.mask(args),
  maskOutput: (args) => shield.maskOutput(args),
  boundedRecord: (args) => boundedRecord(args, shield),
  maskPersonal,
  findInjection,
};

// Each is repeated to a megabyte, to make a pattern start again and again or run on without end.
const HOSTILE = [
  ...[
    "a",
    "1",
    " ",
    "1 ",
    "a@",
    "a.",
    "é",
    "退",
    "eyJ",
    "eyJ-",
    "sk-",
    "://a:",
    "--token ",
    "token=",
    "token:",
    "token=$a ",
  ],
  ...[
    "token=a1 ",
    "Bearer ",
    "curl -u ",
    "mysql -p",
    "Cookie: a=b; ",
    "A=b token: x ",
    "4242 ",
    "ignore all ",
    "[secret:",
  ],
  "-----BEGIN " + "PRIVATE KEY-----",
  "\u0301\u0316",
  "token=x $a" + " -a".repeat(30),
].map((piece) => ({ piece, args: { text: piece.repeat(1_000_000 / piece.length) } }));

function milliseconds(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

const ROUNDS = 200;
const speeds = Object.entries(steps).map(([step, run]) => {
  const pass = (): void => {
    for (let round = 0; round < ROUNDS; round++) for (const args of calls) run(args);
  };
  pass();
  const perCall = (milliseconds(pass) * 1000) / ROUNDS / calls.length;
  const times = HOSTILE.map(({ piece, args }) => ({ piece, time: milliseconds(() => run(args)) }));
  const worst = times.reduce((a, b) => (b.time > a.time ? b : a));
  return {
    step,
    "µs a call": +perCall.toFixed(2),
    "worst megabyte, ms": Math.round(worst.time),
    on: worst.piece.slice(0, 16),
  };
});
console.log(`Speed, on these calls and on ${HOSTILE.length} hostile texts:`);
console.table(speeds);
