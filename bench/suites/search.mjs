// BENCH_RECEIPTS sets the size. To measure a console that is already filled and running, give its project's address
// (http://…/v1/projects/ID) as BENCH_PROJECT_URL, and a user token as BENCH_TOKEN.
import { setTimeout as sleep } from "node:timers/promises";
import { onEachDatabase } from "../console.mjs";
import { percentile, printTable } from "../measure.mjs";

const RECEIPTS = Number(process.env.BENCH_RECEIPTS ?? 1_000_000);
const ROUNDS = 20;

/** Each round asks for something else where it can, so that no cache answers for it. */
const SEARCHES = {
  "nothing (the floor: it needs no index)": () => "",
  "a common word": () => "refund",
  "common words that never meet": () => "kettle warehouse",
  "five that never meet": () => "example com support order parcel",
  "a rare word": (n) => `cus_${100 + n * 37}`,
  "an address": (n) => `zoe${n * 80}@example.com`,
  "an unknown id": (n) => `act_unknown${n}`,
  "a phrase": () => '"sorry that the kettle arrived broken"',
  Chinese: () => "订单已经发货",
  "a prefix of many ids": (n) => `args.order_id:A-1${n % 10}*`,
  "a one-letter prefix": (n) => `${n % 10}*`,
  negations: () => "-status:completed -refund -agent:test -capability:cancel_order",
  "a negation that leaves nothing": () => "-support",
  "a number": (n) => `args.amount>${20 * n}`,
  "numbers that never meet": (n) => `args.amount>${100 + n} facts.order_total<50`,
  "a number that all have": (n) => `duration>${10 + n * 5}ms risk<0.9`,
  "a reviewer and a range": (n) => `reviewer:ana review_time>1m after:${n + 1}d`,
  "all at once": (n) =>
    `refund status:blocked capability:issue_refund args.amount>${100 + n} -agent:test after:60d`,
  "a misspelt field": () => "args.amuont>100",
};

async function measure(get) {
  const began = performance.now();
  let counted;
  while ((counted = await get("histogram", { partial: true })).indexed !== undefined) await sleep(250);
  const waited = (performance.now() - began) / 1000;
  console.log(`${counted.total.toLocaleString("en")} receipts were searchable after ${waited.toFixed(1)} s.`);

  const rows = [];
  for (const [search, write] of Object.entries(SEARCHES)) {
    const samples = { page: [], histogram: [] };
    for (let round = 0; round < ROUNDS; round++) {
      const q = write(round);
      const start = performance.now();
      await get("", { q, limit: 50 });
      const listed = performance.now();
      counted = await get("histogram", { q });
      samples.page.push(listed - start);
      samples.histogram.push(performance.now() - listed);
    }
    rows.push({
      search,
      matches: counted.total,
      "page, median": percentile(samples.page, 0.5),
      "page, p95": percentile(samples.page, 0.94),
      "histogram, median": percentile(samples.histogram, 0.5),
      "histogram, p95": percentile(samples.histogram, 0.94),
    });
  }
  return rows;
}

const pathOf = (step, query) => `/receipts${step && `/${step}`}?${new URLSearchParams(query)}`;

async function getFromRunning(step, query) {
  const response = await fetch(process.env.BENCH_PROJECT_URL + pathOf(step, query), {
    headers: { authorization: `Bearer ${process.env.BENCH_TOKEN}` },
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export default async function searchSuite() {
  const rows = process.env.BENCH_PROJECT_URL
    ? await measure(getFromRunning)
    : await onEachDatabase(async ({ api, project, fillHistory }) => {
        await fillHistory("--actions", RECEIPTS);
        return measure((step, query) => api("GET", project + pathOf(step, query)));
      });
  printTable(
    "A search's first page and its histogram, in ms (target: p95 under 100, or 200 at ten million)",
    rows,
  );
}
