// BENCH_RECEIPTS sets the size. To measure a console that is already filled and running, give its project's address
// (http://…/v1/projects/ID) as BENCH_PROJECT_URL, and a user token as BENCH_TOKEN.
import { setTimeout as sleep } from "node:timers/promises";
import { onEachDatabase } from "../console.mjs";
import { timeSearches } from "../history/searches.mjs";
import { percentile, printTable } from "../measure.mjs";

const RECEIPTS = Number(process.env.BENCH_RECEIPTS ?? 1_000_000);
const ROUNDS = 20;

const OVERVIEWS = {
  "the last 24 hours": { range: "24h" },
  "the last 7 days": { range: "7d" },
  "every receipt": { range: "365d" },
  "every receipt of one agent": { range: "365d", agent: "support", tz: "Europe/Oslo" },
};

async function timeOverviews(get) {
  const rows = [];
  for (const [view, query] of Object.entries(OVERVIEWS)) {
    const samples = [];
    let answer;
    for (let round = 0; round < ROUNDS; round++) {
      const start = performance.now();
      answer = await get("overview", query);
      samples.push(performance.now() - start);
    }
    rows.push({
      view,
      receipts: answer.actions.count,
      median: percentile(samples, 0.5),
      p95: percentile(samples, 0.94),
    });
  }
  return rows;
}

/** `read` takes a path under the project. */
async function measure(read) {
  const get = (step, query) => read(`/${step}?${new URLSearchParams(query)}`);
  while ((await get("overview", { partial: true })).indexed !== undefined) await sleep(1_000);
  await get("ledger/checkpoint");
  return [...(await timeSearches(get)), ...(await timeOverviews(get))];
}

async function readFromRunning(path) {
  const response = await fetch(process.env.BENCH_PROJECT_URL + path, {
    headers: { authorization: `Bearer ${process.env.BENCH_TOKEN}` },
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export default async function searchSuite() {
  const rows = process.env.BENCH_PROJECT_URL
    ? await measure(readFromRunning)
    : await onEachDatabase(async ({ api, project, fillHistory }) => {
        await fillHistory("--actions", RECEIPTS);
        return measure((path) => api("GET", project + path));
      });
  printTable(
    "A search's first page and its histogram, in ms (target: p95 under 100, or 200 at ten million)",
    rows.filter(({ search }) => search),
  );
  printTable(
    "The overview, in ms (target: under 300, or 600 at ten million)",
    rows.filter(({ view }) => view),
  );
}
