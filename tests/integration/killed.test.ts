// The console and the agent are real processes here, and are ended with SIGKILL.
import { expect, test } from "vitest";
import { cloudAgent, REFUND, REPLY } from "../support/agent.ts";
import { setUpConsole } from "../support/api.ts";
import { agentProcesses, consoleProcess } from "../support/processes.ts";
import { freshSettings } from "../support/storage.ts";

async function start() {
  const server = await consoleProcess(await freshSettings());
  return { server, project: await setUpConsole(server.url) };
}

test("a pending review outlives the console, and its waiting agent goes on, once", async () => {
  const { server, project } = await start();
  const agents = agentProcesses(project);
  const waiting = agents.start({ calls: [{ ...REFUND, waitMs: 50_000 }] });
  await expect.poll(project.reviews).toHaveLength(1);

  await server.restart();
  const [review] = await project.reviews();
  expect(review.args).toEqual(REFUND.args);
  await project.approve(review.action_id);
  expect((await waiting.nextResult()).status).toBe("completed");
  expect(await waiting.exited).toBe(0);
  expect(agents.effects()).toEqual([REFUND.args]);
});

test("an approval outlives both the agent and the console, and resume or the key finishes the job once", async () => {
  const { server, project } = await start();
  const agents = agentProcesses(project);
  const calls = [1, 2].map((n) => ({ capability: "issue_refund", args: { n }, idempotencyKey: `k${n}` }));
  const doomed = agents.start({ calls: [calls[0], { ...calls[1], waitMs: 50_000 }] });
  await expect.poll(project.reviews).toHaveLength(2);
  await doomed.kill();
  const [first, second] = await project.reviews();
  await project.approve(first.action_id);
  await project.approve(second.action_id);
  await server.restart();

  const plan = {
    calls: [
      { resume: first.action_id, waitMs: 20_000 },
      { ...calls[1], waitMs: 20_000 },
    ],
  };
  await Promise.all([1, 2, 3].map(() => agents.start(plan).exited));
  expect(agents.effects()).toEqual([{ n: 1 }, { n: 2 }]);
  expect((await project.search()).map(({ status }) => status)).toEqual(["completed", "completed"]);
});

test("under load, every skill that ran has its receipt, and every receipt that completed ran", async () => {
  const { server, project } = await start();
  const { pawly, runs } = cloudAgent(project);
  let working = true;
  let n = 0;
  const callers = Array.from({ length: 16 }, async () => {
    while (working) await pawly.execute({ ...REPLY, args: { n: n++ } });
  });
  for (const goal of [100, 200]) {
    const before = runs.length;
    await expect.poll(() => runs.length - before, { interval: 5 }).toBeGreaterThan(goal);
    await server.restart();
  }
  working = false;
  await Promise.all(callers);
  await expect.poll(() => pawly.flush()).toBe(true);

  const receipts = [];
  for (let cursor = ""; cursor !== null;) {
    const page = await project.api.ok(
      "GET",
      `${project.path}/receipts?limit=500${cursor && `&cursor=${cursor}`}`,
    );
    receipts.push(...page.items);
    cursor = page.next_cursor;
  }
  const numbers = (list) => list.map(({ args }) => args.n).sort((a, b) => a - b);
  expect(numbers(receipts.filter(({ status }) => status === "completed"))).toEqual(numbers(runs));
  expect(receipts.filter(({ status }) => status !== "completed" && status !== "blocked")).toEqual([]);
  expect(receipts).toHaveLength(n);
});
