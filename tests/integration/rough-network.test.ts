import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { cloudAgent, REFUND, REPLY } from "../support/agent.ts";
import { useConsole } from "../support/console.ts";
import { AGENT, PAWPRINT } from "../support/pawprint.ts";
import { faultyProxy } from "../support/proxy.ts";

const world = useConsole();

async function behindProxy(options = {}) {
  const proxy = await faultyProxy(world.project.url);
  return { proxy, ...cloudAgent({ ...world.project, url: proxy.url }, options) };
}

test("a call that a proxy refuses is recorded without its values, and holds up nothing else", async () => {
  const { proxy, pawly } = await behindProxy();
  proxy.fault = (body) => (body.length > 100_000 ? "too_large" : undefined);
  const [large, ...small] = await Promise.all(
    [{ text: "word ".repeat(30_000) }, {}, {}].map((args) => pawly.execute({ ...REPLY, args })),
  );
  expect([large.error.code, ...small.map(({ status }) => status)]).toEqual([
    "body_refused",
    "completed",
    "completed",
  ]);
  expect([(await pawly.execute(REPLY)).status, await pawly.flush()]).toEqual(["completed", true]);
  expect(await world.project.status(large.actionId)).toBe("blocked");
});

test("a backlog that the line can't carry in time goes in smaller batches", async () => {
  const { proxy, pawly } = await behindProxy({ cloud: { timeoutMs: 600 } });
  await expect.poll(async () => (await pawly.execute(REPLY)).status).toBe("completed");
  proxy.fault = () => "reset";
  const blocked = await Promise.all(Array.from({ length: 60 }, () => pawly.execute(REPLY)));
  proxy.fault = (body) => (JSON.parse(body).commands?.length > 100 ? "hang" : undefined);
  await expect.poll(() => pawly.flush()).toBe(true);
  expect(await world.project.status(blocked.at(-1).actionId)).toBe("blocked");
});

test("a stream of new waiters on a slow link doesn't keep an approval from its agent", async () => {
  const { proxy, pawly } = await behindProxy();
  proxy.delayMs = 120;
  let started = false;
  const waiting = pawly.execute({ ...REFUND, waitMs: 15_000 }).finally(() => (started = true));
  await expect.poll(world.project.reviews).toHaveLength(1);
  const [{ action_id }] = await world.project.reviews();
  let sent = 0;
  for (; !started && sent < 300; sent++) {
    void pawly.execute({ ...REFUND, args: { sent }, waitMs: 15_000 });
    if (sent === 20) await world.project.approve(action_id);
    await sleep(25);
  }
  expect([(await waiting).status, sent < 300]).toEqual(["completed", true]);
});

test("a skill that blocks the event loop doesn't make the console look unreachable", async () => {
  const lookup_order = () => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3_500);
  const pawprint = PAWPRINT.replace("lookup_order,", "{ name: lookup_order, read_only: true },");
  const { proxy, pawly } = await behindProxy({
    pawprint,
    skills: { lookup_order },
    cloud: { timeoutMs: 3_000 },
  });
  await pawly.execute(REPLY);
  await pawly.flush();
  proxy.delayMs = 50;
  const concurrent = pawly.execute(REPLY);
  await sleep(10);
  await pawly.execute({ capability: "lookup_order" });
  expect((await concurrent).status).toBe("completed");
});

test("calls that wait behind a hung request fail with it, rather than each in turn", async () => {
  const { proxy, pawly } = await behindProxy({ cloud: { timeoutMs: 1_000 } });
  await pawly.execute(REPLY);
  await pawly.flush();
  proxy.fault = () => "hang";
  proxy.bodies.length = 0;
  const results = await Promise.all(
    [1, 2, 3, 4].map((n) => pawly.execute({ ...REPLY, args: { n, text: "word ".repeat(80_000) } })),
  );
  expect(results.map(({ status }) => status)).toEqual(results.map(() => "blocked"));
  expect(proxy.bodies.filter((body) => body.includes('"propose"'))).toHaveLength(1);
});

test("nothing starts after close, even if the console comes back", async () => {
  const { proxy, pawly } = await behindProxy();
  const tool = vi.fn();
  const guarded = pawly
    .wrap("issue_refund", tool)()
    .catch((error) => error);
  await expect.poll(world.project.reviews).toHaveLength(1);
  proxy.fault = (body) => (body.includes('"claim"') ? "reset" : undefined);
  await world.project.approve((await world.project.reviews())[0].action_id);
  await expect.poll(() => proxy.bodies.join()).toContain('"abandon"');
  await pawly.close();
  proxy.fault = () => undefined;
  expect((await guarded).status).toBe("held");
  expect(tool).not.toHaveBeenCalled();
});

test("a managed agent fetches its policy by itself, and records a call with bad arguments", async () => {
  await world.project.publish(AGENT, PAWPRINT);
  const idle = cloudAgent(world.project, {
    source: { managed: AGENT },
    cloud: { timeoutMs: Infinity },
  }).pawly;
  await expect.poll(() => idle.decide(REPLY).decision).toBe("allow");
  const { pawly } = cloudAgent(world.project, { source: { managed: AGENT } });
  const { actionId } = await pawly.execute({ ...REPLY, args: { n: 1n } });
  await pawly.flush();
  expect(await world.project.status(actionId)).toBe("blocked");
});

test("large reviews that expire together are split over several commits", async () => {
  const { pawly } = cloudAgent(world.project, { pawprint: "id: a", cloud: { timeoutMs: 30_000 } });
  for (let n = 0; n < 8; n++) await pawly.execute({ ...REFUND, args: { n, text: "word ".repeat(150_000) } });
  const { sql } = world.platform.db;
  const commits = async () =>
    (await sql("SELECT version::int FROM ledger_heads WHERE project_id = $1", [world.project.id]))[0].version;
  const before = await commits();
  await sql(
    `UPDATE actions SET deadline = 1, state = regexp_replace(state, '"expires_at":"\\d+', '"expires_at":"2000') WHERE project_id = $1`,
    [world.project.id],
  );
  await expect
    .poll(async () => (await world.project.api.ok("GET", `${world.project.path}/queue`)).total)
    .toBe(0);
  expect((await commits()) - before).toBeGreaterThanOrEqual(4);
});
