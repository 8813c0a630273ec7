import { percentile } from "../measure.mjs";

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

export async function timeSearches(get) {
  let counted;
  const rows = [];
  for (const [search, write] of Object.entries(SEARCHES)) {
    const samples = { page: [], histogram: [] };
    for (let round = 0; round < ROUNDS; round++) {
      const q = write(round);
      const start = performance.now();
      await get("receipts", { q, limit: 50 });
      const listed = performance.now();
      counted = await get("receipts/histogram", { q });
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
