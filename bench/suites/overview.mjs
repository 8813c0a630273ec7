// BENCH_RECEIPTS sets the size.
import { setTimeout as sleep } from "node:timers/promises";
import { onEachDatabase } from "../console.mjs";
import { percentile, printTable } from "../measure.mjs";

const RECEIPTS = Number(process.env.BENCH_RECEIPTS ?? 1_000_000);
const ROUNDS = 20;

const VIEWS = {
  "the floor: a histogram of every receipt": "receipts/histogram",
  "the last 24 hours": "overview?range=24h",
  "the last 7 days": "overview?range=7d",
  "every receipt": "overview?range=365d",
  "every receipt of one agent": "overview?range=365d&agent=support&tz=Europe/Oslo",
};

export default async function overviewSuite() {
  const rows = await onEachDatabase(async ({ api, project, fillHistory }) => {
    await fillHistory("--actions", RECEIPTS);
    while ((await api("GET", `${project}/overview?partial=true`)).indexed !== undefined) await sleep(1_000);
    const measured = [];
    for (const [view, path] of Object.entries(VIEWS)) {
      const samples = [];
      let answer;
      for (let round = 0; round < ROUNDS; round++) {
        const start = performance.now();
        answer = await api("GET", `${project}/${path}`);
        samples.push(performance.now() - start);
      }
      const receipts = answer.total ?? answer.actions.count;
      measured.push({ view, receipts, median: percentile(samples, 0.5), p95: percentile(samples, 0.94) });
    }
    return measured;
  });
  printTable("The overview, in ms (target: under 300, or 600 at ten million)", rows);
}
