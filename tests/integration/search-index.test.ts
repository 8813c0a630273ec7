// The index against a plain scan, through changes, merges, erasure and a rebuild.
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { eraseActions } from "@/lib/erasure/erase.ts";
import { countMatches } from "@/lib/search/count-matches.ts";
import { buildSegment } from "@/lib/search/index/build-segment.ts";
import { catchUp } from "@/lib/search/index/index-ledger.ts";
import { mergeSegments } from "@/lib/search/index/merge-segments.ts";
import { parseQuery } from "@/lib/search/language/parse-query.ts";
import { newestMatches } from "@/lib/search/newest-matches.ts";
import { withSearch } from "@/lib/search/search.ts";
import { useConsole } from "../support/console.ts";
import { writeEvents } from "../support/reported.ts";

const world = useConsole(undefined, { alone: true });
const START = Date.UTC(2026, 0, 1);
const HOUR = 3_600_000;
const STATUSES = ["completed", "failed", "blocked", "released"];
const EDGES = [-5, 0, 100, 101, 400, 900, 2_000].map((hours) => START + hours * HOUR);

const word = fc.constantFrom("red", "green", "grey", "parcel", "退", "款", "𐐨");
const status = fc.constantFrom(...STATUSES);
const amount = fc.oneof(
  fc.integer({ min: -3, max: 3 }),
  fc.integer({ min: -5_000, max: 5_000 }).map((cents) => cents / 100),
);
const hours = fc.integer({ min: 0, max: 999 });
const receipt = fc.record({
  status,
  hours,
  agent: fc.constantFrom("bot", "bot-2", "Bot"),
  words: fc.array(word, { maxLength: 8 }),
  more: fc.array(word, { maxLength: 4 }),
  prices: fc.array(amount, { maxLength: 3 }),
  order: fc.integer({ min: 1_000, max: 2_999 }).map((number) => `W${number}`),
});

const COMPARE = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};
const sign = fc.constantFrom(...Object.keys(COMPARE));
const orderStart = fc.constantFrom("W1", "W2", "W12", "W299", "W1500", "W3");
const iso = (hours) => new Date(START + hours * HOUR).toISOString();
const phrase = fc.array(word, { minLength: 2, maxLength: 4 }).map((words) => words.join(" "));
const says = (start) => (r) =>
  [r.words, r.more].some((words) => ` ${words.join(" ")} `.includes(` ${start}`));
const part = fc.oneof(
  word.map((w) => [w, says(`${w} `)]),
  { weight: 4, arbitrary: phrase.map((words) => [`"${words}"`, says(`${words} `)]) },
  phrase.map((words) => [`"${words} gre"*`, says(`${words} gre`)]),
  fc.constant(["gre*", says("gre")]),
  fc.tuple(status, status).map((two) => [`status:${two}`, (r) => two.includes(r.status), "status"]),
  fc.constantFrom("bot", "Bot").map((agent) => [`agent:${agent}`, (r) => r.agent === agent, "agent"]),
  orderStart.map((start) => [`${start}*`, (r) => r.order.startsWith(start)]),
  orderStart.map((start) => [`args.order:${start}*`, (r) => r.order.startsWith(start)]),
  fc
    .tuple(sign, amount)
    .map(([s, n]) => [`args.items.price${s}${n}`, (r) => r.prices.some((p) => COMPARE[s](p, n))]),
  fc.tuple(sign, amount).map(([s, n]) => [`args.items.1.price${s}${n}`, (r) => COMPARE[s](r.prices[1], n)]),
  amount.map((n) => [`args.items.price:${n}`, (r) => r.prices.includes(n)]),
  amount.map((n) => [`args.items[0].price:${n}`, (r) => r.prices[0] === n]),
  fc.constant(["has:args.items.price", (r) => r.prices.length > 0]),
  hours.map((h) => [`after:${iso(h)}`, (r) => r.hours >= h, "time"]),
  hours.map((h) => [`before:${iso(h)}`, (r) => r.hours < h, "time"]),
);
const negatable = fc
  .tuple(part, fc.boolean())
  .map(([[text, holds, kind], not]) => (not ? [`-${text}`, (r) => !holds(r)] : [text, holds, kind]));
const clause = fc.oneof(
  negatable,
  fc.tuple(negatable, negatable).map(([a, b]) => [`${a[0]} OR ${b[0]}`, (r) => a[1](r) || b[1](r)]),
);
// Two filters of these kinds have meanings of their own, which search.test.ts covers.
const search = fc.uniqueArray(clause, { maxLength: 3, selector: ([text, , kind]) => kind ?? text });

const scope = () => ({ platform: world.platform, project: world.project });
const indexAll = () => catchUp(world.platform, world.project.id, 60_000);
const pagesText = async () =>
  JSON.stringify(
    await world.platform.db.sql(
      "SELECT last_key, data FROM search_pages JOIN search_segments s ON s.id = segment_id WHERE project_id = $1",
      [world.project.id],
    ),
  );

async function agreesWithScan(model, seed) {
  await indexAll();
  const seqs = await world.platform.db.prisma.action.findMany({
    where: { projectId: world.project.id },
    select: { id: true, seq: true },
  });
  const seqOf = new Map(seqs.map(({ id, seq }) => [id, Number(seq)]));
  const property = fc.asyncProperty(search, fc.nat(4_000), fc.nat(40), async (clauses, before, extra) => {
    const { condition } = parseQuery(clauses.map(([text]) => text).join(" "), { now: 0, zone: "UTC" }, "");
    const expected = model.filter((r) => clauses.every(([, holds]) => holds(r)));
    const tally = (rows) => ({
      total: rows.length,
      buckets: EDGES.slice(1).map(
        (end, at) =>
          rows.filter((r) => START + r.hours * HOUR >= EDGES[at] && START + r.hours * HOUR < end).length,
      ),
    });
    const [newest, { groups, ...counts }] = await withSearch(scope(), (search) =>
      Promise.all([
        newestMatches(search, condition, 1 + extra, before),
        countMatches(search, condition, { edges: EDGES, by: "status" }),
      ]),
    );
    const older = expected.map(({ id }) => seqOf.get(id)).filter((seq) => seq < before);
    expect(newest).toEqual(older.reverse().slice(0, 1 + extra));
    expect(counts).toEqual(tally(expected));
    for (const value of STATUSES) {
      const own = tally(expected.filter((r) => r.status === value));
      expect(groups.find((group) => group.value === value)).toEqual(
        own.total ? { value, ...own } : undefined,
      );
    }
  });
  await fc.assert(property, { seed, numRuns: Number(process.env.SEARCH_RUNS ?? 30) });
}

test("every search finds and counts what a scan does", { timeout: 120_000 }, async () => {
  const { platform, project } = world;
  const model = fc
    .sample(receipt, { seed: 1, numRuns: 2_600, unbiased: true })
    .map((r, n) => ({ ...r, id: `act_${n}` }));
  let written = 0;
  for (const size of [2_200, 50, 50, 50, 50, 50, 50, 50, 49, 1]) {
    const changed = model.slice(0, written).filter((_, n) => n % 211 === written % 211 || n === written - 1);
    for (const r of changed) r.status = STATUSES[(STATUSES.indexOf(r.status) + 1) % STATUSES.length];
    await writeEvents(platform, project.id, [
      ...changed.map(({ id, status }) => ({ action_id: id, status })),
      ...model
        .slice(written, (written += size))
        .map(({ id, status, agent, hours, words, more, prices, order }) => ({
          action_id: id,
          status,
          agent,
          at: iso(hours),
          call: {
            capability: "ship",
            args: {
              text: words.join(" "),
              more: more.join(" "),
              order,
              items: prices.map((price) => ({ price })),
            },
          },
        })),
    ]);
    await indexAll();
  }
  await agreesWithScan(model, 1);

  await mergeSegments(platform);
  expect(
    await platform.db.prisma.searchSegment.count({ where: { projectId: project.id, live: true } }),
  ).toBeLessThan(5);
  await agreesWithScan(model, 2);

  await platform.db.script("TRUNCATE search_cursors, search_segments, search_pages");
  await agreesWithScan(model, 3);

  const erased = model.filter((r, n) => n % 9 === 0);
  const ids = erased.map(({ id }) => id);
  await platform.db.transaction((tx) => eraseActions(tx, project.id, ids, { reason: "retention" }));
  for (const r of erased) Object.assign(r, { words: [], more: [], prices: [], order: "" });
  await agreesWithScan(model, 4);
});

test.each(["request", "retention"])(
  "erasure by %s leaves nothing in any copy of a receipt",
  async (reason) => {
    const { platform, project } = world;
    const ended = (action_id, more) => ({ action_id, status: "failed", ...more });
    const call = (args) => ({ call: { capability: "pay", args } });
    const secret = ended("act_x", { run_id: "visit", ...call({ diagnosis: "lupus", dose: 7 }) });
    for (const events of [
      [secret, ended("act_y", call({}))],
      [ended("act_x", { data: { comment: "rash" } }), ended("act_z", call({}))],
    ]) {
      await writeEvents(platform, project.id, events);
      await indexAll();
    }
    const traces = ["lupus", "diagnosis", "dose", "visit", "rash"];
    const left = async () => {
      const text = await pagesText();
      return traces.filter((trace) => text.includes(trace));
    };
    expect(await left()).toEqual(traces);

    if (reason === "request") {
      // A segment that was begun before the erasure may have read the content.
      await buildSegment(platform, project.id, async (draft) => {
        draft.postings.add(draft.list("wlupus"), draft.add(1));
        await project.api.ok("DELETE", `${project.path}/receipts/act_x/content`);
        return async () => ({ dead: "", holdsErased: false });
      });
      await indexAll();
      await project.api.ok("DELETE", `${project.path}/receipts/act_x/content`);
    } else {
      await platform.db.transaction((tx) => eraseActions(tx, project.id, ["act_x"], { reason }));
      expect((await project.api.ok("GET", `${project.path}/receipts/values?filter=run`)).items).toEqual([]);
      await platform.db.script("UPDATE search_segments SET erased_at = erased_at - interval '1 minute'");
      await mergeSegments(platform);
    }
    expect(await left()).toEqual([]);
    expect(
      await project.search("act_x status:failed agent:bot capability:pay after:1h event:erased"),
    ).toHaveLength(1);
    expect(await project.search("pay")).toHaveLength(2);
  },
);

test("two instances that index and merge at once lose and repeat nothing", async () => {
  const { platform, project } = world;
  const instances = [platform, { ...platform, state: new Map() }];
  for (let n = 0; n < 20; n++) {
    await writeEvents(platform, project.id, [
      { action_id: `act_${n}`, status: "running", call: { capability: "pay" } },
      ...(n > 2 ? [{ action_id: `act_${n - 3}`, status: "completed" }] : []),
    ]);
    const [running] = await Promise.all([
      project.search("status:running"),
      ...instances.flatMap((instance) => [catchUp(instance, project.id, 60_000), mergeSegments(instance)]),
    ]);
    expect(running).toHaveLength(Math.min(n + 1, 3));
  }
  expect((await project.api.ok("GET", `${project.path}/receipts/histogram`)).total).toBe(20);
});

test("a search doesn't hang on an index that is behind, and says so", async () => {
  const { platform, project } = world;
  let resolve;
  const held = new Promise((given) => (resolve = given));
  const { sql } = platform.db;
  const spy = vi.spyOn(platform.db, "sql").mockImplementation(async (text, parameters) => {
    if (text.includes("bytes_before, 0)")) await held;
    return sql(text, parameters);
  });
  await writeEvents(platform, project.id, [
    { action_id: "act_1", status: "failed", call: { capability: "pay" } },
  ]);
  const path = `${project.path}/receipts?q=pay&partial=true`;
  const early = await project.api.ok("GET", path).finally(resolve);
  spy.mockRestore();
  expect([early.items, early.indexed < 1]).toEqual([[], true]);
  expect(await project.search("pay")).toHaveLength(1);
});

test("a search that runs too long is stopped with a message", async () => {
  const call = { capability: "pay", args: { text: "one two three four five six" } };
  await writeEvents(world.platform, world.project.id, [{ action_id: "act_1", status: "failed", call }]);
  await world.project.search("one");
  const { db } = world.platform;
  const { sql } = db;
  const realNow = Date.now;
  let reads = 0;
  onTestFinished(() => vi.restoreAllMocks());
  vi.spyOn(Date, "now").mockImplementation(() => realNow() + reads * 4_000);
  vi.spyOn(db, "sql").mockImplementation((text, parameters) => {
    if (text.includes("strpos")) reads++;
    return sql(text, parameters);
  });
  const { status, body } = await world.project.api.send(
    "GET",
    `${world.project.path}/receipts?q=one+two+three+four+five+six`,
  );
  expect([status, body.error.code, reads]).toEqual([422, "search_too_slow", 3]);
});
