import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { PolicyService } from "@/sdk/src/index.ts";
import { cloudAgent } from "../support/agent.ts";
import { addProject } from "../support/api.ts";
import { startTestConsole, useConsole } from "../support/console.ts";
import { onPostgres } from "../support/storage.ts";

const world = useConsole();

const limited = (limit, boundaries = "{ auto: [issue_refund] }") =>
  `id: a\nboundaries: ${boundaries}\nlimits: [{ name: refunds, capability: issue_refund, ${limit} }]`;
const refund = (amount, more = {}) => ({ capability: "issue_refund", args: { amount, ...more } });

async function statuses(pawly, calls) {
  const seen = [];
  for (const call of calls) seen.push((await pawly.execute(call)).status);
  return seen.join(" ");
}

describe.each([
  ["cloud", undefined],
  ["local", () => PolicyService.local()],
])("under %s policy", (_mode, policy) => {
  const agent = (pawprint, skills = {}) =>
    cloudAgent(world.project, { pawprint, policy: policy?.(), skills }).pawly;

  test("a limit of 3 allows three, also side by side", async () => {
    const pawly = agent(limited("max: 3"));
    const results = await Promise.all(Array.from({ length: 50 }, () => pawly.execute(refund(1))));
    expect(results.filter(({ status }) => status === "completed")).toHaveLength(3);
    expect(results.at(-1).error.code).toBe("limit_exceeded");
  });

  test("sums are decimal, counted apart for each `per`, and a refused call uses none", async () => {
    const pawly = agent(limited("sum: args.amount, per: args.who, max: 0.3"));
    const calls = [
      refund(0.1, { who: "a" }),
      refund(5, { who: "a" }),
      refund(0.2, { who: "a" }),
      refund(0.01, { who: "a" }),
      refund(0.3, { who: "b" }),
      refund(0.1),
      refund(-1, { who: "c" }),
    ];
    expect(await statuses(pawly, calls)).toBe(
      "completed blocked completed blocked completed blocked blocked",
    );
  });

  test.each([
    ["max: 2", "failed failed blocked blocked blocked"],
    ["max: 2, count_failed: false", "failed failed completed completed blocked"],
    ["max: 2, window: 1h, count_failed: false", "failed failed completed completed blocked"],
  ])("failures under %s", async (limit, expected) => {
    const pawly = agent(limited(limit), {
      issue_refund: ({ amount }) => (amount ? "ok" : Promise.reject(new Error("No"))),
    });
    expect(
      await statuses(
        pawly,
        [0, 0, 1, 1, 1].map((amount) => refund(amount)),
      ),
    ).toBe(expected);
  });

  test("a window rolls", async () => {
    const pawly = agent(limited("max: 2, window: 3s"));
    expect(await statuses(pawly, [refund(1)])).toBe("completed");
    await sleep(2_000);
    expect(await statuses(pawly, [refund(1), refund(1)])).toBe("completed blocked");
    await sleep(1_100);
    expect(await statuses(pawly, [refund(1), refund(1)])).toBe("completed blocked");
  });

  test("a repeated key and a simulation use none", async () => {
    const pawly = agent(limited("max: 2"));
    const keyed = { ...refund(1), idempotencyKey: "k" };
    const simulated = { ...refund(1), constraints: { simulate: true } };
    expect(await statuses(pawly, [keyed, keyed, simulated, refund(1), simulated])).toBe(
      "completed completed simulated completed blocked",
    );
  });
});

test("100 concurrent refunds from ten SDKs never pass a cap", async () => {
  const urls = [world.project.url];
  if (onPostgres) {
    const second = await startTestConsole(world.settings);
    onTestFinished(second.stop);
    urls.push(second.platform.localUrl);
  }
  const pawprint = limited("sum: args.amount, max: 500, window: 24h");
  const agents = Array.from({ length: 10 }, (_, n) =>
    cloudAgent({ ...world.project, url: urls[n % urls.length] }, { pawprint }),
  );
  await Promise.all(
    Array.from({ length: 100 }, (_, n) => sleep(n % 7).then(() => agents[n % 10].pawly.execute(refund(30)))),
  );
  expect(agents.flatMap(({ runs }) => runs)).toHaveLength(16);
});

test("ten approvals of 100 under a cap of 500 send the sixth back to review, once, with the new reason", async () => {
  const pawprint = limited("sum: args.amount, max: 500, then: ask_first", "{ ask_first: [issue_refund] }");
  const { pawly, runs } = cloudAgent(world.project, { pawprint });
  const asked = await Promise.all(Array.from({ length: 11 }, (_, n) => pawly.execute(refund(100, { n }))));
  await world.project.reject(asked.pop().actionId);
  for (const { actionId } of asked) await world.project.approve(actionId);
  const results = await Promise.all(asked.map(({ actionId }) => pawly.resume(actionId)));
  expect(results.map(({ status }) => status)).toEqual(
    results.map((_, n) => (n < 5 ? "completed" : "needs_review")),
  );

  const [sixth] = await world.project.reviews();
  expect(sixth.decision.reason_codes).toContain("limit_exceeded");
  await world.project.approve(sixth.action_id);
  expect((await pawly.resume(sixth.action_id)).status).toBe("completed");
  expect(runs).toHaveLength(6);
});

test("use is kept across versions of the Pawprint, and apart for each project", async () => {
  const agent = (project, max) => cloudAgent(project, { pawprint: limited(`max: ${max}`) }).pawly;
  const twice = [refund(1), refund(1)];
  expect(await statuses(agent(world.project, 1), twice)).toBe("completed blocked");
  expect(await statuses(agent(world.project, 2), twice)).toBe("completed blocked");
  expect(await statuses(agent(await addProject(world.project), 2), twice)).toBe("completed completed");
});
