// Answers that come after the process that asked has gone.
import { expect, onTestFinished, test, vi } from "vitest";
import { OutcomeUnknown, PolicyService } from "@/sdk/src/index.ts";
import { cloudAgent, REFUND } from "../support/agent.ts";
import { useConsole } from "../support/console.ts";
import { PAWPRINT } from "../support/pawprint.ts";
import { agentProcesses } from "../support/processes.ts";
import { faultyProxy } from "../support/proxy.ts";

const world = useConsole();

function worker(project = world.project, options = {}) {
  const agent = cloudAgent(project, options);
  const settled = [];
  const stopper = new AbortController();
  const onSettled = (result) => void settled.push(result);
  const start = () => agent.pawly.work({ signal: stopper.signal, onSettled });
  return {
    ...agent,
    settled,
    start,
    stop: () => stopper.abort(),
    once: () => agent.pawly.work({ once: true, onSettled }),
  };
}

async function askAndGo(call = REFUND, options = {}) {
  const { pawly } = cloudAgent(world.project, options);
  const { actionId } = await pawly.execute(call);
  await pawly.close();
  return actionId;
}

/** As if the 30 seconds for which an ending is one worker's had passed. */
const passOfferTime = () =>
  world.platform.db.sql(
    `UPDATE actions SET due = 1, state = regexp_replace(state, '"due":\\d+', '"due":1') WHERE project_id = $1 AND due IS NOT NULL`,
    [world.project.id],
  );

test("a worker runs an approval after the asking process has ended, and tells of rejections and expiries", async () => {
  const calls = [1, 2].map((n) => ({ capability: "issue_refund", args: { n }, runId: `chat ${n}` }));
  await agentProcesses(world.project).start({ calls }).exited;
  const [first, second] = await world.project.reviews();
  await askAndGo({ ...REFUND, runId: "chat 3" }, { pawprint: `${PAWPRINT}review: { expires_after: 1s }` });

  const { start, stop, settled, runs } = worker();
  const working = start();
  await world.project.approve(first.action_id, { args: { n: 10 } });
  await world.project.reject(second.action_id, "Not this one");
  await expect.poll(() => settled).toHaveLength(3);
  stop();
  expect(await working).toBe(3);
  expect(runs.map(({ args }) => args)).toEqual([{ n: 10 }]);
  const told = settled.map(({ status, actionReceipt }) => `${actionReceipt.run_id} ${status}`);
  expect(told.sort()).toEqual(["chat 1 completed", "chat 2 rejected", "chat 3 expired"]);
  expect(settled.find(({ status }) => status === "rejected").error.message).toContain("Not this one");

  await passOfferTime();
  expect(await worker().once()).toBe(0);
});

test("several workers run and tell of each action once", async () => {
  const ids = await Promise.all(Array.from({ length: 30 }, (_, n) => askAndGo({ ...REFUND, args: { n } })));
  for (const [n, id] of ids.entries()) await (n % 3 ? world.project.approve(id) : world.project.reject(id));
  const workers = [worker(), worker(), worker()];
  await Promise.all(workers.map(({ once }) => once()));
  expect(workers.flatMap(({ runs }) => runs)).toHaveLength(20);
  expect(workers.flatMap(({ settled }) => settled.map(({ actionId }) => actionId)).sort()).toEqual(
    ids.sort(),
  );
});

test("what a caller has heard is not told again", async () => {
  const { pawly } = cloudAgent(world.project);
  const { actionId } = await pawly.execute(REFUND);
  await world.project.reject(actionId);
  await pawly.resume(actionId);
  expect(await pawly.work({ once: true })).toBe(0);
});

test("an ending that onSettled failed on is offered again, without running again", async () => {
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  await world.project.approve(await askAndGo());
  const failing = cloudAgent(world.project);
  await failing.pawly.work({ once: true, onSettled: () => Promise.reject(new Error("Chat is down")) });
  expect(warn.mock.calls[0][0]).toContain("Chat is down");
  const next = worker();
  expect(await next.once()).toBe(0);
  await passOfferTime();
  await next.once();
  expect(next.settled).toMatchObject([
    { status: "completed", result: { done: "issue_refund" }, actionReceipt: { copy: true } },
  ]);
  expect([failing.runs.length, next.runs.length]).toEqual([1, 0]);
});

test("a model that repeats its call gets the worker's result once, instead of a second review", async () => {
  const actionId = await askAndGo();
  await world.project.approve(actionId);
  await worker().once();
  const { pawly, runs } = cloudAgent(world.project);
  expect(await pawly.execute(REFUND)).toMatchObject({ status: "completed", actionId });
  expect([(await pawly.execute(REFUND)).status, runs]).toEqual(["needs_review", []]);
});

test("a worker takes no wrapper's action and no other agent's, and leaves one whose secret it lacks", async () => {
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const wrapped = await cloudAgent(world.project)
    .pawly.wrap("issue_refund", () => "ran", { waitMs: 0 })()
    .catch((error) => error);
  const ids = [
    wrapped.actionId,
    await askAndGo(REFUND, { pawprint: "id: other" }),
    await askAndGo({ ...REFUND, args: { password: "only-the-asker-has-it" } }),
  ];
  for (const id of ids) await world.project.approve(id);
  const { once, runs } = worker();
  expect([await once(), runs]).toEqual([0, []]);
  expect(await Promise.all(ids.map(world.project.status))).toEqual(["approved", "approved", "approved"]);
  expect(warn.mock.calls.map(([message]) => message)).toEqual([expect.stringContaining("masked secret")]);
});

test("a worker sits out an outage, ends on close, and throws on a refused key", async () => {
  const proxy = await faultyProxy(world.project.url);
  proxy.fault = () => "reset";
  const { start, settled, pawly, once } = worker({ ...world.project, url: proxy.url });
  await expect(once()).rejects.toThrow("could not be reached");
  const working = start();
  await world.project.approve(await askAndGo());
  proxy.fault = () => undefined;
  await expect.poll(() => settled).toHaveLength(1);
  await pawly.close();
  expect(await working).toBe(1);
  await expect(worker({ ...world.project, apiKey: "pawly_key_wrong" }).start()).rejects.toThrow("not known");
});

test("under local policy, a worker runs what the local reviewer approves later", async () => {
  const answers = [];
  const review = { review: () => new Promise((resolve) => answers.push(resolve)) };
  const { pawly, start, stop, settled, runs } = worker(world.project, {
    policy: PolicyService.local(),
    review,
  });
  for (const n of [1, 2]) await pawly.execute({ ...REFUND, args: { n }, waitMs: 0 });
  const working = start();
  answers.forEach((answer, index) => answer({ approved: index === 0 }));
  await expect.poll(() => settled.map(({ status }) => status).sort()).toEqual(["completed", "rejected"]);
  stop();
  expect([await working, runs.length]).toEqual([2, 1]);
});

test("a worker isn't starved by its own process's calls", async () => {
  await world.project.approve(await askAndGo());
  const { pawly, once } = worker();
  let settled;
  const working = once().then((count) => (settled = count));
  let calls = 0;
  while (settled === undefined && calls++ < 3_000) await pawly.execute({ capability: "safe_reply" });
  expect([await working, calls < 3_000]).toEqual([1, true]);
});

test("a caller that waits goes first, and a worker steps in only if it has died", async () => {
  const { pawly } = cloudAgent(world.project);
  const waiting = [1, 2].map((n) => pawly.execute({ ...REFUND, args: { n }, waitMs: 20_000 }));
  await expect.poll(world.project.reviews).toHaveLength(2);
  const doomed = agentProcesses(world.project).start({ calls: [{ ...REFUND, waitMs: 50_000 }] });
  await expect.poll(world.project.reviews).toHaveLength(3);
  await doomed.kill();
  const [one, two, orphan] = await world.project.reviews();
  await Promise.all([
    world.project.approve(one.action_id),
    world.project.reject(two.action_id),
    world.project.approve(orphan.action_id),
  ]);
  const { once, settled } = worker();
  await once();
  expect(settled.map(({ actionId }) => actionId)).toEqual([orphan.action_id]);
  expect((await Promise.all(waiting)).map(({ actionReceipt }) => actionReceipt.copy)).toEqual([false, false]);
});

test("an ending stays with a worker whose onSettled is slow", async () => {
  await world.project.reject(await askAndGo());
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const { pawly } = cloudAgent(world.project);
  const onSettled = async () => {
    await passOfferTime();
    vi.advanceTimersByTime(10_000);
    await pawly.flush();
    offeredElsewhere = await worker().once();
  };
  let offeredElsewhere;
  expect([await pawly.work({ once: true, onSettled }), offeredElsewhere]).toEqual([1, 0]);
});

test("the settlement of a lookup that was only reported is told once", async () => {
  const pawprint = PAWPRINT.replace("lookup_order,", "{ name: lookup_order, read_only: true },");
  const skills = { lookup_order: () => Promise.reject(new OutcomeUnknown("No answer")) };
  const { pawly, once } = worker(world.project, { pawprint, skills });
  const { actionId } = await pawly.execute({ capability: "lookup_order" });
  await pawly.flush();
  await world.project.api.ok("POST", `${world.project.path}/reviews/${actionId}/settlement`, {
    happened: true,
  });
  expect(await once()).toBe(1);
  await passOfferTime();
  expect(await once()).toBe(0);
});
