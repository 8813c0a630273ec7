import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { commit } from "@/lib/actions/commit.ts";
import { cloudAgent, REFUND, REPLY } from "../support/agent.ts";
import { apiClient } from "../support/api.ts";
import { useConsole } from "../support/console.ts";
import { linesAt, verify } from "../support/ledger.ts";
import { AGENT, PAWPRINT } from "../support/pawprint.ts";
import { faultyProxy } from "../support/proxy.ts";

const world = useConsole(undefined, { alone: true });

const crowd = (pawly, size) =>
  Array.from({ length: size }, (_, n) => pawly.execute({ ...REPLY, args: { n } }));
const statusesOf = (results) => [...new Set(results.map(({ status }) => status))];

describe("an SDK's crowd", () => {
  /** The request with the first outcome is slow on its way. */
  async function withSlowOutcome(options = {}) {
    const proxy = await faultyProxy(world.project.url);
    proxy.hold = async (body) => {
      if (!body.includes('"finish"')) return;
      proxy.hold = () => undefined;
      await sleep(300);
    };
    return cloudAgent({ ...world.project, url: proxy.url }, options);
  }

  test("goes in two requests at once", async () => {
    const proxy = await faultyProxy(world.project.url);
    const { pawly, runs } = cloudAgent({ ...world.project, url: proxy.url });
    await pawly.execute(REPLY);
    // The first request with this command goes on only once a second has come.
    for (const op of ['"propose"', '"finish"']) {
      proxy.bodies.length = 0;
      proxy.hold = (body) =>
        body.includes(op) &&
        vi.waitUntil(() => proxy.bodies.filter((sent) => sent.includes(op)).length > 1, 60_000);
      expect(statusesOf(await Promise.all(crowd(pawly, 200)))).toEqual(["completed"]);
      expect(proxy.bodies.filter((sent) => sent.includes(op))).toHaveLength(2);
    }
    expect([runs.length, await pawly.flush()]).toEqual([401, true]);
    expect(await world.project.search("status:completed")).toHaveLength(401);
  });

  test("doesn't let a repeat overtake its first try's outcome", async () => {
    const { pawly, runs } = await withSlowOutcome();
    const call = { ...REPLY, idempotencyKey: "k" };
    void pawly.execute(call);
    await vi.waitUntil(() => runs.length > 0, { interval: 1, timeout: 15_000 });
    const results = await Promise.all([...crowd(pawly, 200), pawly.execute(call)]);
    expect(results.at(-1)).toMatchObject({ status: "completed", result: { done: "safe_reply" } });
  });

  test("doesn't let a call overtake the failure that frees its limit", async () => {
    const pawprint = `id: ${AGENT}
boundaries: { auto: [safe_reply, issue_refund] }
limits: [{ name: one, capability: issue_refund, max: 1, count_failed: false, then: never }]`;
    const issue_refund = vi.fn().mockRejectedValueOnce(new Error("No"));
    const { pawly } = await withSlowOutcome({ pawprint, skills: { issue_refund } });
    const first = pawly.execute(REFUND);
    await vi.waitUntil(() => issue_refund.mock.calls.length > 0, { interval: 1, timeout: 15_000 });
    const results = await Promise.all([...crowd(pawly, 200), pawly.execute(REFUND)]);
    expect([(await first).status, results.at(-1).status]).toEqual(["failed", "completed"]);
  });

  test.each([
    ["reset", 0],
    ["reset", 199],
    ["too_large", 0],
    ["too_large", 199],
  ])("loses nothing to a %s of the request with call %s", async (fault, n) => {
    const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    const proxy = await faultyProxy(world.project.url);
    const { pawly, runs } = cloudAgent({ ...world.project, url: proxy.url });
    await pawly.execute(REPLY);
    proxy.fault = (body) => (body.includes(`{"n":${n}}`) ? fault : undefined);
    const results = await Promise.all(crowd(pawly, 200));
    const completed = results.filter(({ status }) => status === "completed").length;
    expect([results[n].status, completed]).toEqual(["blocked", fault === "reset" ? 100 : 199]);
    proxy.fault = () => undefined;
    await pawly.flush();
    expect(await world.project.search("status:completed")).toHaveLength(completed + 1);
    expect(runs).toHaveLength(completed + 1);
  });
});

describe("a batch that is drafted while the one ahead is written", () => {
  /** Two agents that the console knows, and a way to keep its next write of actions from the database. */
  async function twoAgents(firstCall = REPLY) {
    const agents = [cloudAgent(world.project), cloudAgent(world.project)];
    await agents[0].pawly.execute(firstCall);
    for (const { pawly } of [...agents, ...agents]) await pawly.execute(REPLY).then(() => pawly.flush());
    const { db } = world.platform;
    const { sql } = db;
    onTestFinished(() => void (db.sql = sql));
    const held = new Promise((resolve) => {
      db.sql = async (text, parameters) => {
        if (!text.includes("INSERT INTO actions")) return sql(text, parameters);
        db.sql = sql;
        await new Promise(resolve);
        return sql(text, parameters);
      };
    });
    return { held, agents: agents.map(({ pawly }) => pawly), runs: () => agents.flatMap(({ runs }) => runs) };
  }

  /** Resolves once the console has had the calls long enough to draft them. */
  const drafted = () => sleep(150);

  test("runs once, and is answered only after its own write", async () => {
    const { held, agents } = await twoAgents();
    const first = agents[0].execute(REPLY);
    const release = await held;
    const run = vi.fn(({ book }) => book.bindKey("key", { action_id: "act_1", fingerprint: "f" }));
    const answered = vi.fn();
    const ids = Array.from({ length: 60 }, (_, n) => `act_${n}`);
    const second = commit(world.platform, world.project.id, { needs: { ids, newIds: ids }, run }).then(
      answered,
    );
    await drafted();
    expect([run.mock.calls.length, answered.mock.calls.length]).toEqual([1, 0]);
    release();
    await Promise.all([first, second]);
    expect([run.mock.calls.length, answered.mock.calls.length]).toEqual([1, 1]);
  });

  test("sees a key that the one ahead has just used", async () => {
    const { held, agents, runs } = await twoAgents();
    const call = { ...REPLY, args: { once: true }, idempotencyKey: "k" };
    const first = agents[0].execute(call);
    const release = await held;
    const second = Promise.all([agents[1].execute(call), ...crowd(agents[1], 60)]);
    await drafted();
    release();
    expect((await second)[0].actionId).toBe((await first).actionId);
    expect(runs().filter(({ args }) => args.once)).toHaveLength(1);
  });

  test("is dropped if the one ahead had to run again, with other events", async () => {
    const { held, agents } = await twoAgents({ ...REPLY, idempotencyKey: "k" });
    const first = [agents[0].execute({ ...REPLY, idempotencyKey: "k" }), agents[0].execute(REPLY)];
    const release = await held;
    const second = crowd(agents[1], 60);
    await drafted();
    release();
    expect(statusesOf(await Promise.all([...first, ...second]))).toEqual(["completed"]);
    const { sql } = world.platform.db;
    const GAPS = "SELECT (max(seq) - count(*))::int AS gaps FROM ledger_events WHERE project_id = $1";
    expect(await sql(GAPS, [world.project.id])).toEqual([{ gaps: 0 }]);
  });

  test("is dropped if another writer came first", async () => {
    const repeat = { ...REPLY, idempotencyKey: "k" };
    const { held, agents, runs } = await twoAgents(repeat);
    // It ends up writing nothing, and the publishing moves the head to just where the draft expects it.
    const first = agents[0].execute(repeat);
    const release = await held;
    const second = crowd(agents[1], 60);
    await drafted();
    await world.project.publish(AGENT, PAWPRINT.replace("never: [", "never: [safe_reply, "));
    release();
    expect([(await first).status, ...statusesOf(await Promise.all(second))]).toEqual([
      "completed",
      "blocked",
    ]);
    expect(runs()).toHaveLength(5);
    expect(await verify(await linesAt(world.project, "/ledger/export"))).toMatchObject({ exitCode: 0 });
  });
});

test("held requests that wake together share a few reads, and each gets its own answer", async () => {
  const { url, apiKey, api, path } = world.project;
  const { pawly } = cloudAgent(world.project);
  const asked = await Promise.all(
    Array.from({ length: 100 }, (_, n) => pawly.execute({ ...REFUND, args: { n } })),
  );
  await pawly.close();
  const watch = (agent, actions, more) =>
    apiClient(url, apiKey).ok("POST", "/v1/agent/watch", { agent, actions, ...more });
  const ownIds = await Promise.all(asked.map(({ actionId }) => watch(AGENT, { [actionId]: 0 })));
  expect(ownIds.map(({ actions }) => actions.map(({ id }) => id))).toEqual(
    asked.map(({ actionId }) => [actionId]),
  );

  const held = asked.map(({ actionId }, n) =>
    watch(n % 2 ? AGENT : "other", { [actionId]: 1 }, { policy_stamp: 0 }),
  );
  await sleep(300);
  const sql = vi.spyOn(world.platform.db, "sql");
  onTestFinished(() => sql.mockRestore());
  await api.ok("PUT", `${path}/pauses`, { paused: true });
  expect((await Promise.all(held)).map(({ policy }) => policy.paused)).toEqual(Array(100).fill(true));
  expect(sql.mock.calls.filter(([text]) => text.includes("WITH watched")).length).toBeLessThan(50);
});
