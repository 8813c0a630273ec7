import { execFile } from "node:child_process";
import {
  appendFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  writeFileSync,
} from "node:fs";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { AuditService, PolicyService } from "../../src/index.ts";
import { eventsIn, localAgent, REFUND, REPLY, scratchPath, SUPPORT } from "./support.ts";

describe("the audit file", () => {
  test("has the start before the skill runs", async () => {
    const path = scratchPath("logs/audit.jsonl");
    const { pawly } = localAgent({
      audit: AuditService.local(path),
      skills: { safe_reply: () => eventsIn(path) },
    });
    expect((await pawly.execute(REPLY)).result).toMatchObject([
      { type: "started", capability: "safe_reply", version: 1 },
    ]);
    expect(eventsIn(path)[1]).toMatchObject({ type: "completed", version: 2 });
  });

  test("that can't be written stops the call, which uses up neither its key nor its limit", async () => {
    const path = scratchPath("audit.jsonl");
    mkdirSync(path);
    const { pawly, runs } = localAgent({
      pawprint: `${SUPPORT}limits: [{ name: one, max: 1 }]`,
      audit: AuditService.local(path),
    });
    const call = { ...REPLY, idempotencyKey: "k" };
    expect(await pawly.execute(call)).toMatchObject({
      status: "blocked",
      error: { code: "audit_unavailable" },
    });
    expect(runs).toEqual([]);
    rmdirSync(path);
    expect((await pawly.execute(call)).status).toBe("completed");
  });

  test("starts a new line after a torn one, and follows a rotation", async () => {
    const path = scratchPath("audit.jsonl");
    writeFileSync(path, '{"action_id":"act_to');
    const { pawly } = localAgent({ audit: AuditService.local(path) });
    await pawly.execute(REPLY);
    expect(JSON.parse(readFileSync(path, "utf8").split("\n")[1]).type).toBe("started");
    renameSync(path, `${path}.1`);
    await expect.poll(() => pawly.execute(REPLY).then(() => existsSync(path)), { timeout: 5_000 }).toBe(true);
  });

  test("keeps whole lines when several processes share it", async () => {
    const path = scratchPath("audit.jsonl");
    const script = `import { AuditService, parsePawprint, Pawly, SkillService } from "pawly";
      const skills = SkillService.local({ note: () => "done" });
      const pawly = new Pawly(parsePawprint("id: a\\ndefault: auto"), { skills, audit: AuditService.local(process.argv[1]) });
      for (let n = 0; n < 500; n++) await pawly.execute({ capability: "note", args: { text: "word ".repeat(n * 5) } });`;
    await Promise.all(
      [1, 2, 3].map(() => promisify(execFile)(process.execPath, ["--input-type=module", "-e", script, path])),
    );
    expect(eventsIn(path)).toHaveLength(3_000);
  });
});

describe("a custom sink", () => {
  test("that rejects a start stops the call", async () => {
    const { pawly, runs } = localAgent({
      audit: AuditService.custom({ write: () => Promise.reject(new Error("Queue down")) }),
    });
    expect((await pawly.execute(REPLY)).error.message).toContain("Queue down");
    expect(runs).toEqual([]);
  });

  test("that loses an outcome adds an alert, and the caller keeps its result", async () => {
    const audit = AuditService.custom(({ type }) =>
      type === "completed" ? Promise.reject(new Error("Queue down")) : undefined,
    );
    const { status, result, actionReceipt } = await localAgent({ audit }).pawly.execute(REPLY);
    expect([status, result, actionReceipt.audit.alerts[0].code]).toEqual([
      "completed",
      1,
      "audit_unavailable",
    ]);
  });
});

describe("local limits after a restart", () => {
  const pawprint =
    "id: a\ndefault: auto\nlimits: [{ name: refunds, sum: args.amount, max: 100, window: 1h, count_failed: false }]";
  const refunds = async (path, count, options = {}) => {
    // Under another name, since this process remembers a file that it has used.
    const alias = scratchPath("alias.jsonl");
    appendFileSync(path, "");
    linkSync(path, alias);
    const { pawly } = localAgent({ pawprint, audit: AuditService.local(alias), ...options });
    const results = await Promise.all(Array.from({ length: count }, () => pawly.execute(REFUND)));
    await pawly.close();
    return results.map(({ status }) => status);
  };

  test("count what earlier processes used, past failures, torn lines and other agents", async () => {
    const path = scratchPath("audit.jsonl");
    expect(await refunds(path, 1)).toEqual(["completed"]);
    expect(
      await refunds(path, 1, { skills: { issue_refund: () => Promise.reject(new Error("No")) } }),
    ).toEqual(["failed"]);
    appendFileSync(path, '{"action_id":');
    expect(await refunds(path, 1, { pawprint: pawprint.replace("id: a", "id: b") })).toEqual(["completed"]);
    expect(await refunds(path, 2)).toEqual(["completed", "blocked"]);
    expect(await refunds(path, 1)).toEqual(["blocked"]);
  });

  test("are known to the first decide", async () => {
    const path = scratchPath("audit.jsonl");
    await refunds(path, 2);
    expect(localAgent({ pawprint, audit: AuditService.local(path) }).pawly.decide(REFUND).decision).toBe(
      "deny",
    );
  });

  test("forget what has left the window", async () => {
    const path = scratchPath("audit.jsonl");
    await refunds(path, 2);
    writeFileSync(
      path,
      readFileSync(path, "utf8").replaceAll(/"at":(\d+)/g, (_, at) => `"at":${at - 3_600_001}`),
    );
    expect(await refunds(path, 3)).toEqual(["completed", "completed", "blocked"]);
  });
});

test.each([
  ["nothing but the agent's id", () => ({})],
  ["an audit file", () => ({ audit: AuditService.local(scratchPath("audit.jsonl")) })],
  ["a policy service", () => ({ policy: PolicyService.local() })],
])("a Pawly for each request still shares keys and limits, through %s", async (_what, services) => {
  const options = { pawprint: `${SUPPORT}limits: [{ name: two, max: 2 }]`, ...services() };
  const agents = [1, 2, 3].map(() => localAgent(options));
  const keyed = await Promise.all(
    agents.map(({ pawly }) => pawly.execute({ ...REPLY, idempotencyKey: "k", waitMs: 5_000 })),
  );
  expect(keyed.map(({ status }) => status)).toEqual(["completed", "completed", "completed"]);
  await Promise.all(agents.map(({ pawly }) => pawly.execute(REPLY)));
  expect(agents.flatMap(({ runs }) => runs)).toHaveLength(2);
});

test("keys and limits hold across versions of a Pawprint in one process, with or without a reviewer", async () => {
  const audit = AuditService.local(scratchPath("audit.jsonl"));
  const version = (window) => `${SUPPORT}limits: [{ name: three, max: 3${window} }]`;
  const review = { review: () => ({ approved: false }) };
  const agents = [
    { pawprint: version(", window: 1h") },
    { pawprint: version(""), review },
    { pawprint: version(", window: 2h") },
  ].map((options) => localAgent({ audit, ...options }));
  for (const { pawly } of agents) await pawly.execute({ ...REPLY, idempotencyKey: "k" });
  for (const { pawly } of [...agents, ...agents]) await pawly.execute(REPLY);
  expect(agents.map(({ runs }) => runs.length)).toEqual([2, 1, 0]);
});

test("refuses a misspelt option of a cloud service, which would leave the environment's key in force", () => {
  for (const service of [AuditService, PolicyService])
    expect(() => service.cloud({ api_key: "k" } as object)).toThrow('Did you mean "apiKey"?');
});
