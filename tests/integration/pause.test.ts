import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { cloudAgent, REFUND, REPLY } from "../support/agent.ts";
import { startTestConsole, useConsole } from "../support/console.ts";
import { AGENT, PAWPRINT } from "../support/pawprint.ts";
import { onPostgres } from "../support/storage.ts";

const world = useConsole();

const pause = (paused, agent?) =>
  world.project.api.ok("PUT", `${world.project.path}/pauses`, { paused, agent });

test("a paused agent starts nothing and uses up no key, while other agents go on", async () => {
  const { pawly, runs } = cloudAgent(world.project);
  const done = { ...REPLY, idempotencyKey: "done" };
  await pawly.execute(done);
  expect((await pause(true, AGENT)).items).toMatchObject([{ agent: AGENT, by: "owner@example.com" }]);
  const call = { ...REPLY, idempotencyKey: "k" };
  for (const each of [call, REFUND])
    expect(await pawly.execute(each)).toMatchObject({ status: "blocked", error: { code: "paused" } });
  expect((await pawly.execute(done)).status).toBe("completed");
  expect(
    (await cloudAgent(world.project, { pawprint: "id: other\ndefault: auto" }).pawly.execute(REPLY)).status,
  ).toBe("completed");

  expect((await pause(false, AGENT)).items).toEqual([]);
  expect((await pawly.execute(call)).status).toBe("completed");
  expect(runs).toHaveLength(2);
});

test("a project's pause outlasts an agent's own resumption", async () => {
  await pause(true);
  await pause(true, AGENT);
  await pause(false, AGENT);
  expect((await cloudAgent(world.project).pawly.execute(REPLY)).error.code).toBe("paused");
});

test("an approval is held, and its waiting agent goes on when the pause ends", async () => {
  const { pawly, runs } = cloudAgent(world.project);
  const { actionId } = await pawly.execute(REFUND);
  await pause(true);
  await world.project.approve(actionId);
  expect([(await pawly.resume(actionId)).error.code, await pawly.work({ once: true })]).toEqual([
    "paused",
    0,
  ]);
  const waiting = pawly.resume(actionId, { waitMs: 8_000 });
  await sleep(600);
  expect([runs, await world.project.status(actionId)]).toEqual([[], "approved"]);
  await pause(false);
  expect((await waiting).status).toBe("completed");
});

test("it reaches the lookups of an idle SDK, on another instance too", async () => {
  const second = onPostgres ? await startTestConsole(world.settings) : undefined;
  onTestFinished(() => second?.stop());
  const pawprint = PAWPRINT.replace("lookup_order,", "{ name: lookup_order, read_only: true },");
  const { pawly } = cloudAgent({ ...world.project, url: (second ?? world).platform.localUrl }, { pawprint });
  const lookup = { capability: "lookup_order" };
  await pawly.execute(lookup);
  await pawly.flush();
  await pause(true);
  await expect.poll(() => pawly.decide(lookup).reason_codes).toEqual(["paused"]);
  expect((await pawly.execute(lookup)).error.code).toBe("paused");
  await pause(false);
  await expect.poll(() => pawly.decide(lookup).decision).toBe("allow");
});
