// Promise 4: a skill starts only after its start is recorded, and no record is lost.
import { appendFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { sha256 } from "@/lib/platform/ids.ts";
import { AuditService, PolicyService } from "@/sdk/src/index.ts";
import { cloudAgent, REFUND, REPLY } from "../support/agent.ts";
import { useConsole } from "../support/console.ts";
import { agentProcesses } from "../support/processes.ts";
import { faultyProxy } from "../support/proxy.ts";
import { scratchFolder } from "../support/storage.ts";

const world = useConsole();

const spooled = (folder) =>
  readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".jsonl"));

/** A path under a file can't be written, even by root. */
function unwritablePath() {
  const file = join(scratchFolder(), "file");
  writeFileSync(file, "");
  return join(file, "below");
}

test("the console has the start before the skill runs", async () => {
  const skills = { safe_reply: (_args, _context, { actionId }) => world.project.status(actionId) };
  expect((await cloudAgent(world.project, { skills }).pawly.execute(REPLY)).result).toBe("running");
});

test("under cloud policy, an audit file that can't be written stops the call and frees its key", async () => {
  const call = { ...REPLY, idempotencyKey: "k" };
  const broken = cloudAgent(world.project, {
    audit: AuditService.local(unwritablePath()),
    cloud: { timeoutMs: 4_000 },
  });
  expect((await broken.pawly.execute(call)).error.code).toBe("audit_unavailable");
  await broken.pawly.flush();
  expect(broken.runs).toEqual([]);
  expect((await cloudAgent(world.project).pawly.execute(call)).status).toBe("completed");
});

describe("what the console can't take", () => {
  test.each(["error", "hang", "lose_reply"])(
    "(%s) is delivered later by the same process, once",
    async (fault) => {
      const proxy = await faultyProxy(world.project.url);
      proxy.fault = () => fault;
      const options = { policy: PolicyService.local(), cloud: { timeoutMs: 300 } };
      const { pawly, spoolDir } = cloudAgent({ url: proxy.url, apiKey: world.project.apiKey }, options);
      const { status, actionId } = await pawly.execute(REPLY);
      expect(status).toBe("completed");
      expect(await pawly.flush()).toBe(false);
      expect(spooled(spoolDir)).toHaveLength(1);
      expect((await pawly.execute(REPLY)).actionReceipt.audit.alerts[0].code).toBe("audit_delayed");

      proxy.fault = () => undefined;
      await expect.poll(() => spooled(spoolDir)).toEqual([]);
      expect(await world.project.search()).toHaveLength(2);
      expect((await world.project.receipt(actionId)).timeline).toMatchObject([
        { type: "started", source: "agent" },
        { type: "completed", source: "agent" },
      ]);
    },
  );

  test("is delivered by the next processes, once, past a torn line", async () => {
    const proxy = await faultyProxy(world.project.url);
    proxy.fault = () => "reset";
    const agents = agentProcesses({ url: proxy.url, apiKey: world.project.apiKey });
    expect(await agents.start({ localPolicy: true, calls: [REPLY, REPLY, REFUND] }).exited).toBe(0);
    appendFileSync(join(agents.spoolDir, spooled(agents.spoolDir)[0]), '{"op":"rep');

    proxy.fault = () => undefined;
    await Promise.all([1, 2, 3].map(() => agents.start({ calls: [] }).exited));
    const receipts = await world.project.search();
    expect(receipts.map(({ status, version }) => [status, version])).toEqual([
      ["pending", 1],
      ["completed", 2],
      ["completed", 2],
    ]);
    expect(spooled(agents.spoolDir)).toEqual([]);
    expect(await world.project.reviews()).toEqual([]);
  });

  test("waits through a refused key, and goes out under the project's next one", async () => {
    const { api, path, url } = world.project;
    const old = await api.ok("POST", `${path}/keys`, { name: "Old" });
    await api.ok("DELETE", `${path}/keys/${old.id}`);
    const refused = cloudAgent({ url, apiKey: old.api_key }, { policy: PolicyService.local() });
    const { actionId } = await refused.pawly.execute(REPLY);
    await refused.pawly.close();
    await cloudAgent(world.project, { cloud: { spoolDir: refused.spoolDir } }).pawly.flush();
    expect(await world.project.status(actionId)).toBe("completed");
  });
});

describe("a script", () => {
  test("that just ends still delivers its outcome", async () => {
    const agent = agentProcesses(world.project).start({ calls: [REPLY] });
    const { actionId } = await agent.nextResult();
    expect(await agent.exited).toBe(0);
    expect(await world.project.status(actionId)).toBe("completed");
  });

  test("that exits at once has delivered its outcome", async () => {
    const hasty = agentProcesses(world.project).start({ calls: [REPLY], exitAtOnce: true });
    const { actionId } = await hasty.nextResult();
    await hasty.exited;
    expect(await world.project.status(actionId)).toBe("completed");
  });

  test("that exits in an outage leaves its outcome for the next one", async () => {
    const proxy = await faultyProxy(world.project.url);
    proxy.fault = (body) => (body.includes('"finish"') ? "reset" : undefined);
    const agents = agentProcesses({ ...world.project, url: proxy.url });
    const hasty = agents.start({ calls: [REPLY], exitAtOnce: true });
    const { actionId } = await hasty.nextResult();
    await hasty.exited;
    expect(await world.project.status(actionId)).toBe("running");
    proxy.fault = () => undefined;
    await agents.start({ calls: [] }).exited;
    expect(await world.project.status(actionId)).toBe("completed");
  });
});

describe("on a read-only disk", () => {
  test.each([
    ["cloud", undefined],
    ["local", PolicyService.local()],
  ])("under %s policy, a call returns only once the console has its outcome", async (_mode, policy) => {
    const proxy = await faultyProxy(world.project.url);
    const { pawly } = cloudAgent(
      { url: proxy.url, apiKey: world.project.apiKey },
      { policy, cloud: { spoolDir: unwritablePath() } },
    );
    const { status, actionId } = await pawly.execute(REPLY);
    proxy.fault = () => "reset";
    expect([status, await world.project.status(actionId)]).toEqual(["completed", "completed"]);
  });

  test("nothing runs while the console is away too", async () => {
    const proxy = await faultyProxy(world.project.url);
    proxy.fault = () => "reset";
    const options = { policy: PolicyService.local(), cloud: { spoolDir: unwritablePath() } };
    const { pawly, runs } = cloudAgent({ url: proxy.url, apiKey: world.project.apiKey }, options);
    expect((await pawly.execute(REPLY)).error.code).toBe("audit_unavailable");
    expect(runs).toEqual([]);
  });

  test("the spare file beside cloud audit only adds a warning", async () => {
    const { pawly } = cloudAgent(world.project, {
      audit: AuditService.cloud({ localPath: unwritablePath() }),
    });
    const { status, actionReceipt } = await pawly.execute(REPLY);
    expect([status, actionReceipt.audit.alerts[0].level]).toEqual(["completed", "warning"]);
  });
});

describe("the ledger", () => {
  const rows = () =>
    world.platform.db.prisma.ledgerEvent.findMany({
      where: { projectId: world.project.id },
      orderBy: { seq: "asc" },
    });

  test("numbers its events with no gaps, and holds a salted hash of each", async () => {
    const { pawly } = cloudAgent(world.project);
    await Promise.all(Array.from({ length: 30 }, () => pawly.execute(REPLY)));
    await pawly.flush();
    const events = await rows();
    expect(events.slice(0, 2).map(({ type }) => type)).toEqual(["project_created", "key_created"]);
    expect(events.map(({ seq }) => Number(seq))).toEqual(Array.from({ length: 62 }, (_, index) => index + 1));
    expect(new Set(events.map(({ salt }) => salt)).size).toBe(62);
    for (const { salt, content, contentHash } of events) expect(contentHash).toBe(sha256(salt + content));
  });

  test("refuses every change but the erasure of content", async () => {
    const run = (statement) =>
      world.platform.db.sql(`${statement} WHERE project_id = $1`, [world.project.id]);
    for (const change of [
      "DELETE FROM ledger_events",
      "UPDATE ledger_events SET content = '{}'",
      "UPDATE ledger_events SET salt = NULL, content = NULL, type = 'x'",
    ]) {
      await expect(run(change)).rejects.toThrow("append-only");
    }
    await expect(world.platform.db.script("TRUNCATE ledger_events")).rejects.toThrow("append-only");
    await run("UPDATE ledger_events SET salt = NULL, content = NULL");
    expect((await rows()).map(({ content }) => content)).toEqual([null, null]);
  });
});
