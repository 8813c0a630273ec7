// JSON that is small but costly to parse must not end a console, on its way in or when it is read again.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { roomForBody } from "@/lib/platform/memory-budget.ts";
import { addProject, apiClient, setUpConsole } from "../support/api.ts";
import { useConsole } from "../support/console.ts";
import { AGENT } from "../support/pawprint.ts";
import { consoleProcess } from "../support/processes.ts";
import { hostedWorld } from "../support/skills.ts";
import { freshSettings } from "../support/storage.ts";

const world = useConsole(() => ({ PAWLY_ALLOWED_HOSTS: "127.0.0.1" }), { alone: true });

const PAWPRINT = "id: a\nboundaries: { auto: [go], ask_first: [ask] }";
const token = "t".repeat(16);
const empties = (count) => Array(count).fill({});
const asAgent = ({ url, apiKey }, path, body) =>
  apiClient(url, apiKey).send("POST", `/v1/agent/${path}`, { agent: "a", ...body });
const propose = (project, action_id, capability, items = []) => {
  const request = { call: { capability, args: { action_id, items } } };
  return asAgent(project, "commands", { commands: [{ op: "propose", action_id, token, request }] });
};

test(
  "30 calls at once of 330,000 objects each don't end a console with 512 MB",
  { timeout: 600_000 },
  async () => {
    const running = await consoleProcess({
      ...(await freshSettings()),
      NODE_OPTIONS: "--max-old-space-size=512",
    });
    const project = await setUpConsole(running.url);
    const other = await addProject(project);
    for (const each of [project, other]) await each.publish("a", PAWPRINT);

    const items = empties(330_000);
    const calls = Array.from({ length: 30 }, (_, n) =>
      propose(project, `act_${n}`, n % 2 ? "go" : "ask", items),
    );
    await Promise.race(calls);
    expect((await propose(other, "act_other", "go")).body.replies[0].granted).toBe(true);
    const statuses = (await Promise.all(calls)).map(({ status }) => status);
    expect(statuses).toContain(200);
    expect(statuses.filter((status) => status !== 200 && status !== 429)).toEqual([]);

    const actions = Object.fromEntries(statuses.map((_, n) => [`act_${n}`, 0]));
    expect((await asAgent(project, "watch", { actions })).status).toBe(200);
    const count = async () =>
      (await project.api.send("GET", `${project.path}/receipts?q=agent:a&limit=1`)).status;
    await expect.poll(count, { timeout: 300_000 }).toBe(200);
    expect(running.hasEnded(), running.output()).toBe(false);
  },
);

test("a body that is too costly to parse is refused unparsed, wherever it is sent", async () => {
  const { url, apiKey, api, path } = world.project;
  const heavy = JSON.stringify({ agent_id: "a", items: empties(1_000_000) });
  const answers = [
    await apiClient(url, apiKey).send("POST", "/v1/agent/watch", heavy),
    await apiClient(url, apiKey).send("POST", "/v1/actions:ingest", `{"broken\n${heavy}`),
    await api.send("POST", `${path}/imports`, `${heavy}\n`),
    await api.send("POST", `${path}/skills:import-openapi`, { document: heavy }),
    await api.send("PUT", `${path}/pawprints/a`, {
      source: `id: a\nrole: ${JSON.stringify(empties(300_000))}`,
    }),
  ];
  expect(answers.map(({ status }) => status)).toEqual([413, 413, 400, 422, 422]);
  for (const { body } of answers) expect(body.error.message).toContain("too many");
  expect((await apiClient(url).send("POST", "/v1/join", { items: empties(30_000) })).status).toBe(413);
});

test("text weighs only its length, whatever it holds", async () => {
  await world.project.publish("a", PAWPRINT);
  const text = '\\"{['.repeat(150_000);
  const request = { call: { capability: "go", args: { text } } };
  const commands = Array.from({ length: 8 }, (_, n) => ({
    op: "propose",
    action_id: `act_${n}`,
    token,
    request,
  }));
  expect((await asAgent(world.project, "commands", { commands })).status).toBe(200);
});

test("a long list of wrong items is checked only up to the first", async () => {
  const { body } = await asAgent(world.project, "work", { skip: Array(9_000).fill("") });
  expect(body.error.message).toMatch(/^skip\.0: [^;]*$/);
});

test("large actions are watched, read, worked and indexed a few at a time, and none is left out", async () => {
  const { project } = world;
  await project.publish("a", PAWPRINT);
  const ids = ["act_1", "act_2", "act_3"];
  for (const id of ids) await propose(project, id, "ask", ["word ".repeat(190_000)]);
  await project.api.ok("GET", `${project.path}/receipts?q=status:pending`);
  const items = ids.map((action_id) => ({ action_id }));
  await project.api.ok("POST", `${project.path}/decisions`, { decision: "approve", items });

  const watched = await asAgent(project, "watch", { actions: Object.fromEntries(ids.map((id) => [id, 0])) });
  expect(watched.body.actions).toHaveLength(1);
  const worked = [];
  while (worked.length < 3) {
    const { actions } = (await asAgent(project, "work", { skip: worked })).body;
    expect(actions).toHaveLength(1);
    worked.push(actions[0].id);
  }
  expect(worked.toSorted()).toEqual(ids);
  for (const id of ids) expect(await project.search(`status:approved args.action_id:${id}`)).toHaveLength(1);

  const commands = Array(1_000).fill({ op: "read", action_id: "act_1" });
  const { replies } = (await asAgent(project, "commands", { commands })).body;
  expect([replies[0].action.id, replies.at(-1).error.code]).toEqual(["act_1", "rate_limited"]);
});

test("the list of where a call's secrets were stays small, and every one of them is masked", async () => {
  await world.project.publish("a", PAWPRINT);
  const items = [{ ["long".repeat(25_000)]: Array(5_000).fill({ password: "hunter-two" }) }];
  expect((await propose(world.project, "act_1", "go", items)).body.replies[0].granted).toBe(true);
  const receipt = await world.project.receipt("act_1");
  expect(receipt.secrets.length).toBeLessThan(30);
  expect(JSON.stringify(receipt.args)).not.toContain("hunter-two");
});

test("a person's request doesn't wait for the memory that the project's agents hold", async () => {
  const { id, api, path } = world.project;
  for (let body = 0; body < 3; body++) onTestFinished(await roomForBody(id, 1.9 * 2 ** 20));
  expect((await api.send("PUT", `${path}/pauses`, { paused: true })).status).toBe(200);
});

test("a heavy request that stays open holds up no other project's watch", async () => {
  const other = await addProject(world.project);
  await world.project.publish("a", PAWPRINT);
  const policy_stamp = (await asAgent(world.project, "watch", { actions: {} })).body.policy.stamp;
  let isOpen = true;
  const heavy = asAgent(world.project, "watch", { actions: {}, policy_stamp, more: empties(700_000) });
  void heavy.finally(() => (isOpen = false));
  for (let round = 0; round < 20; round++) {
    await sleep(50);
    expect((await asAgent(other, "watch", { actions: {} })).status).toBe(200);
  }
  expect(isOpen).toBe(true);
  await world.project.publish("a", `${PAWPRINT}\n`);
  expect((await heavy).status).toBe(200);
});

test("large calls that wait for a slow hosted skill hold up none of the project's other calls", async () => {
  const { project } = world;
  await project.publish("a", PAWPRINT);
  const { service, apiKey } = await hostedWorld(project, { request: { timeout_ms: 60_000 } });
  const unanswered = [];
  service.answer = (response) => unanswered.push(response);
  const calls = Array.from({ length: 26 }, (_, n) =>
    apiClient(project.url, apiKey).send("POST", "/v1/agent/skills/pass", {
      agent: AGENT,
      step: { op: "call", capability: "refund_order", args: { order: `A-${n}`, amount: 1 } },
      more: "x".repeat(1_000_000),
    }),
  );
  await expect.poll(() => unanswered.length, { timeout: 30_000 }).toBe(26);
  expect((await propose(project, "act_1", "go")).status).toBe(200);
  for (const response of unanswered) response.end("{}");
  for (const { body } of await Promise.all(calls)) expect(body.status).toBe("completed");
});
