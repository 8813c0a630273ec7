// BENCH_DATA names a folder with support-tools.json and support-calls.jsonl, to use in place of the built-in calls.
import { setTimeout as sleep } from "node:timers/promises";
import { Pawly, PolicyService, SkillService } from "pawly";
import { tsImport } from "tsx/esm/api";
import { onEachDatabase } from "../console.mjs";
import { mustComplete, percentile, printTable } from "../measure.mjs";

const SIZES = [100_000, 300_000];
const ROUNDS = 3;
const { BENCH_DATA } = process.env;

async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** How long each of one agent's calls takes, for as long as `meanwhile` lasts. */
async function liveCalls(pawly, meanwhile) {
  let isOver = false;
  const ended = meanwhile.finally(() => (isOver = true));
  const samples = [];
  while (!isOver)
    samples.push(await timed(async () => mustComplete(await pawly.execute({ capability: "ping" }))));
  await ended;
  return samples;
}

async function measure({ api, cloud, project, fillHistory }, source) {
  const post = (what, text) => api("POST", `${project}/pawprints/support/${what}`, { source: text });
  const draft = source.replace("> 20", "> 40").replace("ask_first: [", "ask_first: [get_order_details, ");
  const rows = [];
  let filled = 0;
  for (const size of SIZES) {
    await fillHistory(
      "--actions",
      size - filled,
      "--seed",
      size,
      "--managed",
      "--unsearchable",
      ...(BENCH_DATA ? ["--data", BENCH_DATA] : []),
    );
    filled = size;
    // Or the console would be sealing the new events meanwhile.
    await api("GET", `${project}/ledger/checkpoint`);
    const backtest = async () => {
      const { evaluated, changed } = await post("backtest", draft);
      if (evaluated < size * 0.99 || changed === 0)
        throw new Error(`The backtest evaluated ${evaluated} and changed ${changed}.`);
    };
    const first = await timed(backtest);
    const times = [];
    while (times.length < ROUNDS) times.push(await timed(backtest));

    await api("PUT", `${project}/pawprints/live`, { source: "id: live\nboundaries: { auto: [ping] }" });
    const pawly = new Pawly(
      { managed: "live" },
      { skills: SkillService.local({ ping: () => true }), policy: PolicyService.cloud(cloud) },
    );
    await liveCalls(pawly, sleep(1_000));
    const [alone, during] = [await liveCalls(pawly, sleep(2_000)), await liveCalls(pawly, backtest())];
    await pawly.close();
    rows.push({
      actions: size,
      "first after a start, ms": first,
      "then, ms": percentile(times, 0.5),
      "suggestions, ms": await timed(() => post("suggestions", source)),
      "a live call, median ms": percentile(alone, 0.5),
      p99: percentile(alone, 0.99),
      "during a backtest": percentile(during, 0.5),
      "p99 during": percentile(during, 0.99),
    });
  }
  return rows;
}

export default async function backtestSuite() {
  const { SUPPORT, workloadFrom } = await tsImport("../history/calls.ts", import.meta.url);
  const { source } = BENCH_DATA ? workloadFrom(BENCH_DATA) : SUPPORT;
  printTable(
    "A backtest (target: 100,000 actions in 2,000 ms, and linear beyond)",
    await onEachDatabase((running) => measure(running, source)),
  );
}
