import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { guardTools } from "@/sdk/src/adapters/ai.ts";
import { Agentwall } from "@/sdk/src/agentwall/index.ts";
import { AuditService, PolicyService } from "@/sdk/src/index.ts";
import { eventsIn } from "@/sdk/tests/runtime/support.ts";
import { cloudAgent, REFUND, REPLY } from "../support/agent.ts";
import { useConsole } from "../support/console.ts";
import { faultyProxy } from "../support/proxy.ts";
import { scratchFolder } from "../support/storage.ts";

const world = useConsole();
const OOPS = new Error("Oops");

function undoable() {
  const undone = [];
  const skill = {
    run: () => "done",
    undo: (args) => (args.stuck ? Promise.reject(new Error("Already read")) : undone.push(args)),
  };
  return { undone, skills: { safe_reply: skill, issue_refund: skill } };
}

async function failIn(pawly, work, options = {}) {
  const throwing = () => work().then(() => Promise.reject(OOPS));
  await expect(pawly.session(throwing, { onRollback() {}, ...options })).rejects.toBe(OOPS);
}

const setPaused = (paused) => world.project.api.ok("PUT", `${world.project.path}/pauses`, { paused });

async function pause(pawly) {
  await setPaused(true);
  expect((await pawly.execute(REPLY)).error.code).toBe("paused");
}

test("receipts and the local file show each undo", async () => {
  const { project } = world;
  const { undone, skills } = undoable();
  const path = join(scratchFolder(), "audit.jsonl");
  const { pawly } = cloudAgent(project, { skills, audit: AuditService.local(path) });
  let refund, reply;
  await failIn(pawly, async () => {
    refund = await pawly.execute({ ...REFUND, idempotencyKey: "k" });
    await project.approve(refund.actionId, { args: { amount: 30 } });
    await pawly.resume(refund.actionId);
    reply = await pawly.execute({ ...REPLY, args: { stuck: true } });
  });

  expect(undone).toEqual([{ order_id: "A-1", amount: 30 }]);
  expect((await pawly.execute({ ...REFUND, idempotencyKey: "k" })).error.code).toBe("rolled_back");
  const receipt = await project.receipt(refund.actionId);
  expect(receipt).toMatchObject({ status: "completed", undo: { status: "completed" } });
  expect(receipt.timeline.slice(-3).map(({ type }) => type)).toEqual(["completed", "undo_started", "undone"]);
  expect(eventsIn(path).at(-1)).toMatchObject({ version: receipt.version, type: "undone" });
  expect((await project.receipt(reply.actionId)).alerts).toMatchObject([
    { level: "error", code: "undo_failed", message: expect.stringContaining("Already read") },
  ]);
});

test("no undo starts during a pause, and the receipt says what is left to take back", async () => {
  const { undone, skills } = undoable();
  const { pawly } = cloudAgent(world.project, { skills });
  const onRollback = vi.fn();
  await failIn(pawly, () => pawly.execute(REPLY).then(() => pause(pawly)), { onRollback });
  await setPaused(false);
  await pawly.flush();

  expect(undone).toEqual([]);
  const [[entry]] = onRollback.mock.lastCall;
  expect(entry).toMatchObject({ status: "undo_failed", error: { code: "paused" } });
  expect((await world.project.receipt(entry.actionId)).alerts).toMatchObject([
    { level: "error", code: "undo_failed", message: expect.stringContaining("paused") },
    { code: "undo_during_pause" },
  ]);
});

test("a session with time left undoes its calls when the pause ends", async () => {
  const { undone, skills } = undoable();
  const { pawly } = cloudAgent(world.project, { skills });
  let thrown;
  const work = () => pawly.execute(REPLY).then(() => pause(pawly).then(() => (thrown = true)));
  const session = failIn(pawly, work, { waitMs: 30_000 });
  await expect.poll(() => thrown).toBe(true);
  await pawly.flush();
  expect(undone).toEqual([]);
  await setPaused(false);
  await session;
  expect(undone).toEqual([REPLY.args]);
});

test("a tool that streams goes on through a pause", async () => {
  const { pawly } = cloudAgent(world.project);
  async function* execute() {
    await pause(pawly);
    yield "sent";
  }
  const tools = guardTools(pawly, { safe_reply: { inputSchema: z.object({}), execute } });
  expect((await tools.safe_reply.execute({}, {}).next()).value).toBe("sent");
  await setPaused(false);
});

test("a rollback in an outage undoes at once, and withdraws its request when the console is back", async () => {
  const { project } = world;
  const { undone, skills } = undoable();
  const proxy = await faultyProxy(project.url);
  const { pawly } = cloudAgent({ ...project, url: proxy.url }, { skills, cloud: { timeoutMs: 1_000 } });
  let reply, refund;
  await failIn(pawly, async () => {
    reply = await pawly.execute(REPLY);
    refund = await pawly.execute(REFUND);
    proxy.fault = () => "error";
  });
  expect([undone, await project.status(refund.actionId)]).toEqual([[REPLY.args], "pending"]);

  proxy.fault = () => undefined;
  await expect.poll(() => pawly.flush()).toBe(true);
  expect(await project.status(refund.actionId)).toBe("cancelled");
  expect((await project.receipt(reply.actionId)).undo).toEqual({ status: "completed" });
});

test("an undo under local policy is reported to the console", async () => {
  const { pawly } = cloudAgent(world.project, { ...undoable(), policy: PolicyService.local() });
  let reply;
  await failIn(pawly, async () => (reply = await pawly.execute(REPLY)));
  await pawly.flush();
  expect(await world.project.receipt(reply.actionId)).toMatchObject({
    source: "agent",
    version: 4,
    alerts: [{ code: "undone" }],
  });
});

test("the console approves for an Agentwall, and shows its rollback", async () => {
  const { project } = world;
  vi.stubEnv("PAWLY_API_KEY", project.apiKey).stubEnv("PAWLY_API_URL", project.url);
  vi.stubEnv("PAWLY_SPOOL_DIR", scratchFolder());
  const wall = new Agentwall({ config: { approval: { provider: "console" }, logging: { sink: "none" } } });
  vi.unstubAllEnvs();
  onTestFinished(() => wall.close());
  const rollback = vi.fn();
  const remove = wall.wrap("delete_note", ({ id }) => id, { rollback });

  const session = failIn(wall, () => remove({ id: 1 }));
  await expect.poll(() => project.reviews()).toHaveLength(1);
  const [{ action_id }] = await project.reviews();
  await project.approve(action_id, { args: { id: 2 } });
  await session;
  await wall.close();
  expect(rollback.mock.calls).toEqual([[{ id: 2 }, 2]]);
  expect(await project.receipt(action_id)).toMatchObject({
    agent: "agentwall",
    facts: { classification: "destructive" },
    undo: { status: "completed" },
  });
});
