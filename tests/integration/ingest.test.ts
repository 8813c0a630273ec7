import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { applyRetention } from "@/lib/erasure/apply-retention.ts";
import { limitArrival, streamOf } from "@/lib/http/arrival.ts";
import { command as importCommand } from "@/sdk/src/cli/commands/import.ts";
import { command as reportCommand } from "@/sdk/src/cli/commands/report.ts";
import { AuditService, PolicyService, ReviewService } from "@/sdk/src/index.ts";
import { cloudAgent, REFUND, REPLY } from "../support/agent.ts";
import { addProject, apiClient } from "../support/api.ts";
import { dumpDatabase, useConsole } from "../support/console.ts";
import { editLedger, linesAt, saved, verify } from "../support/ledger.ts";
import { AGENT, PAWPRINT } from "../support/pawprint.ts";
import { filed, sent } from "../support/python.ts";
import { scratchFolder } from "../support/storage.ts";

const world = useConsole();
const ingest = (body, key = world.project.apiKey) =>
  apiClient(world.project.url, key).send("POST", "/v1/actions:ingest", body);
const importing = (text, project = world.project) =>
  project.api.send("POST", `${project.path}/imports?name=a.jsonl`, text);
const counts = (accepted, duplicates = 0, skipped = 0) => ({ accepted, duplicates, skipped });

describe("ingest", () => {
  test("makes a proven receipt of each outcome, and queues none", async () => {
    const outcomes = {
      completed: "completed",
      failed: "failed",
      needs_review: "pending",
      require_approval: "pending",
      deny: "blocked",
      allow: "released",
      simulate: "simulated",
    };
    for (const outcome of Object.keys(outcomes)) expect((await ingest(sent({ outcome }))).status).toBe(200);
    await ingest(
      sent({ outcome: "blocked", action: { name: null }, executed_action: null, risk_score: null }),
    );

    const found = (await world.project.search()).reverse();
    expect(found.map(({ status }) => status)).toEqual([...Object.values(outcomes), "blocked"]);
    for (const { action_id } of found) {
      const receipt = await world.project.receipt(action_id);
      expect(receipt).toMatchObject({ source: "agent", agent: AGENT, approvals: [], alerts: [] });
      expect(receipt.proof.state).not.toBe("mismatch");
    }
    expect((await world.project.receipt(found[2].action_id)).outcome).toBeUndefined();
    expect(await world.project.reviews()).toEqual([]);
    expect((await world.project.decide(found[2].action_id, { decision: "approve" })).status).toBe(409);
    expect((await verify(await linesAt(world.project, "/ledger/export"))).exitCode).toBe(0);
  });

  test("takes only an identical event for a duplicate, even when they race", async () => {
    const event = sent();
    const answers = await Promise.all([event, event, event, sent()].map((each) => ingest(each)));
    expect(answers.map(({ body }) => body.accepted).sort()).toEqual([0, 0, 1, 1]);
    expect((await ingest({ ...event, risk_score: 0.1 })).body).toMatchObject(counts(1));
    expect(await world.project.search()).toHaveLength(3);
  });

  test("masks by the built-in list, and by what is published", async () => {
    const token = `ghp_${"a1B2".repeat(9)}`;
    await ingest(sent({ request_id: token }, { objective: `use ${token}`, password: "hunter2-long" }));
    await world.project.publish(
      AGENT,
      `${PAWPRINT}redact_keys: [locker]\nprotection: { assets: [customer_data] }`,
    );
    const event = sent({ outcome: "failed" }, { locker: "combination-7781", to: "pat@customer.example" });
    await ingest(
      filed(event, { execution: { error: "combination-7781 is wrong for pat@customer.example" } }),
    );
    expect(await world.project.search()).toHaveLength(2);
    const stored = await dumpDatabase(world.platform);
    for (const secret of [token, "hunter2-long", "combination-7781", "pat@customer"])
      expect(stored).not.toContain(secret);
  });

  test("holds a pinned key to its agent", async () => {
    const { api_key } = await world.project.api.ok("POST", `${world.project.path}/keys`, {
      name: "Pinned",
      agent: AGENT,
    });
    const other = sent({ agent_id: "other" });
    expect(await ingest(other, api_key)).toMatchObject({
      status: 403,
      body: { error: { code: "wrong_agent" } },
    });
    expect((await ingest([other, sent()], api_key)).body).toMatchObject({
      ...counts(1, 0, 1),
      problems: [{ index: 0, code: "wrong_agent" }],
    });
  });

  test("names the bad events of a batch, and keeps the rest", async () => {
    const bad = [
      7,
      sent({ outcome: "maybe" }),
      sent({ timestamp: "yesterday" }),
      sent({ agent_id: "a\0b" }),
      sent({}, ["not", "fields"]),
      sent({}, { text: "x".repeat(2 ** 20) }),
    ];
    const { body } = await ingest([sent(), ...bad, sent({}, { text: "a\0b\ud800\x1e" })]);
    expect(body).toMatchObject(counts(2, 0, bad.length));
    expect(body.problems.map(({ index, message }) => `${index} ${message.split(/[: ]/)[0]}`)).toEqual([
      "1 It",
      "2 outcome",
      "3 timestamp",
      "4 agent_id",
      "5 action.arguments",
      "6 action.arguments",
    ]);
    const deep = JSON.stringify(sent({ request_id: "DEEP" })).replace(
      '"DEEP"',
      "[".repeat(1e5) + "]".repeat(1e5),
    );
    const lines = `${JSON.stringify(sent())}\n\n{"torn\n${deep}\n${JSON.stringify(sent())}`;
    expect((await ingest(lines)).body).toMatchObject({
      ...counts(2, 0, 2),
      problems: [{ line: 3 }, { line: 4 }],
    });
    for (const [given, status] of [
      [bad[1], 400],
      ["{nonsense", 400],
      [" ".repeat(9e6), 413],
    ])
      expect((await ingest(given)).status).toBe(status);
  });

  test("keeps the numbers that only Python can write", async () => {
    const text = JSON.stringify(sent({}, { a: "@", b: "say NaN", c: "#" }));
    await ingest(text.replaceAll('"@"', "NaN").replaceAll('"#"', "12345678901234567890123"));
    const [{ action_id }] = await world.project.search();
    expect((await world.project.receipt(action_id)).args).toEqual({
      a: "NaN",
      b: "say NaN",
      c: "12345678901234567890123",
    });
  });

  test("a wrong clock neither reorders receipts nor hides them", async () => {
    const times = ["2099-01-01T00:00:00+00:00", "1970-01-01T00:00:00+00:00", "2024-06-01T00:00:00"];
    const events = times.map((timestamp, n) => sent({ timestamp }, { n }));
    await ingest(events);
    const around = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString();
    const found = await world.project.search(`after:${around(-1)} before:${around(1)}`);
    const receipts = await Promise.all(found.map(({ action_id }) => world.project.receipt(action_id)));
    expect(receipts.map(({ args }) => args.n)).toEqual([2, 1, 0]);
    expect(receipts[2].alerts[0].message).toContain("2099-01-01");
    expect((await ingest(events)).body).toMatchObject(counts(0, 3));
  });

  test("what is erased, by hand or by retention, doesn't come back", async () => {
    const { project, platform } = world;
    const events = [0, 1].map(() => sent({ outcome: "needs_review" }, { note: "forget-me-now" }));
    await ingest(events);
    await editLedger(
      platform,
      `UPDATE ledger_events SET recorded_at = now() - interval '3 days' WHERE project_id = '${project.id}'`,
    );
    await project.api.ok(
      "DELETE",
      `${project.path}/receipts/${(await project.search())[0].action_id}/content`,
    );
    await project.api.ok("PUT", `${project.path}/retention`, { days: 1 });
    await applyRetention(platform);
    expect((await ingest(events)).body).toMatchObject(counts(0, 2));
    expect((await importing(events.map((event) => filed(event)).join("\n"))).body).toMatchObject(
      counts(0, 2),
    );
    const receipts = await Promise.all(
      (await project.search()).map(({ action_id }) => project.receipt(action_id)),
    );
    expect(receipts.map(({ erased }) => erased.reason)).toEqual(["request", "retention"]);
    expect(JSON.stringify(receipts)).not.toContain("forget-me-now");
  });
});

describe("import", () => {
  const auditPath = () => join(scratchFolder(), "audit.jsonl");

  test("takes the SDK's file as it grows, names no approver, and is recorded", async () => {
    const { project, platform } = world;
    const path = auditPath();
    const { pawly } = cloudAgent(project, {
      policy: PolicyService.local(),
      audit: AuditService.local(path),
      review: ReviewService.callback(() => ({ approved: true, reviewer: "made-up-approver" })),
    });
    await project.publish(AGENT, `${PAWPRINT}redact_keys: [locker]`);
    await pawly.execute({ ...REPLY, args: { locker: "combination-9932" } });
    const { actionId } = await pawly.execute({ ...REFUND, waitMs: 5_000 });
    const text = readFileSync(path, "utf8");
    const lines = text.trim().split("\n").length;

    expect((await importing(text.slice(0, -20))).body).toMatchObject({
      ...counts(lines - 1, 0, 1),
      problems: [{ line: lines, code: "torn_line" }],
    });
    expect(await project.status(actionId)).toBe("running");
    expect((await importing(`\ufeff${text.replaceAll("\n", "\r\n")}\r\n`)).body).toMatchObject(
      counts(1, lines - 1),
    );
    const receipt = await project.receipt(actionId);
    expect(receipt).toMatchObject({
      status: "completed",
      source: "import",
      args: REFUND.args,
      approvals: [],
    });
    expect(receipt.outcome.result).toEqual({ done: "issue_refund" });
    expect(receipt.proof.state).not.toBe("mismatch");
    expect(text).toContain("made-up-approver");
    expect(await dumpDatabase(platform)).not.toMatch(/made-up-approver|combination-9932/);
    expect((await project.api.ok("GET", "/v1/activity")).items[0]).toMatchObject({
      type: "receipts_imported",
      data: { name: "a.jsonl", ...counts(1, lines - 1), whole: true },
    });
  });

  test("a secret that only the console masks is not kept from a later piece or upload", async () => {
    const { project, platform } = world;
    const path = auditPath();
    const { pawly } = cloudAgent(project, { policy: PolicyService.local(), audit: AuditService.local(path) });
    await project.publish(AGENT, `${PAWPRINT}redact_keys: [locker]`);
    const ids = [];
    for (const n of [0, 1, 2]) {
      const args = n < 2 ? { locker: `combination-55${n}` } : {};
      ids.push((await pawly.execute({ ...REPLY, args })).actionId);
    }
    const events = readFileSync(path, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    for (const n of [0, 1, 2]) events[2 * n + 1].data.outcome.result = `opened with combination-55${n}`;
    const edit = { ...events[4], version: 2, data: { edits: { locker: "combination-552" } } };
    events[5].version = 3;
    const [first, firstEnd, second, secondEnd, third, thirdEnd] = events.map((event) =>
      JSON.stringify(event),
    );
    const between = Array(500).fill("{}");
    await importing([first, second, third, JSON.stringify(edit), ...between, firstEnd, thirdEnd].join("\n"));
    await importing(secondEnd);

    const receipts = await Promise.all(ids.map(project.receipt));
    const masked = { status: "completed", result: "opened with [secret:repeated]" };
    expect(receipts.map(({ outcome }) => outcome)).toMatchObject([masked, { withheld: true }, masked]);
    expect(receipts.map(({ proof }) => proof.state)).not.toContain("mismatch");
    expect(await dumpDatabase(platform)).not.toContain("combination-55");
  });

  test.each(["local", "cloud"])("doubles nothing that came by cloud audit under %s policy", async (mode) => {
    const { project } = world;
    const [localPath, spoolDir] = [auditPath(), scratchFolder()];
    const policy = mode === "local" ? PolicyService.local() : undefined;
    const { pawly } = cloudAgent(project, {
      policy,
      cloud: { spoolDir },
      audit: AuditService.cloud({
        apiKey: project.apiKey,
        apiUrl: project.url,
        spoolDir,
        localPath,
      }),
    });
    await pawly.execute(REPLY);
    await pawly.flush();
    const text = readFileSync(localPath, "utf8");
    expect((await importing(text)).body).toMatchObject(counts(0, 2));
    const other = await addProject(project);
    expect((await importing(text, other)).body).toMatchObject(counts(2));
    expect(await other.search("source:import status:completed")).toHaveLength(1);
    expect((await importing(text.split("\n")[1], await addProject(project))).body.error.message).toContain(
      "first event",
    );
  });

  test("the command takes Python's file, which `report` reads too", async () => {
    const { project } = world;
    const [known, old] = [sent(), sent({ timestamp: "2025-03-04T05:06:07.000001+00:00" }, { n: "old" })];
    await ingest(known);
    const many = Array.from({ length: 600 }, (_, n) => filed(sent({ outcome: "needs_review" }, { n })));
    const file = saved([filed(known), "not an event", filed(old), ...many].join("\n"));
    vi.stubEnv("PAWLY_API_URL", project.url).stubEnv("PAWLY_USER_TOKEN", project.token);
    onTestFinished(() => void vi.unstubAllEnvs());

    expect(await importCommand([file, "--project", project.id])).toMatchObject({
      exitCode: 1,
      lines: [
        `${file}: 601 events imported, 1 there already, 1 line skipped.`,
        `  ${file}:2: It is not valid JSON.`,
      ],
    });
    const [{ action_id }] = await project.search("before:2026-01-01");
    expect(await project.receipt(action_id)).toMatchObject({
      source: "import",
      created_at: "2025-03-04T05:06:07.000Z",
      context: { order_id: "123" },
      outcome: { result: { sent: true } },
    });
    expect((await reportCommand([file])).json).toMatchObject({
      statuses: { completed: 2, pending: 600 },
      torn: { count: 1 },
    });
    await expect(importCommand([saved("a,b\n1,2\n"), "--project", project.id])).rejects.toThrow("No line");
  });
});

test("an upload gets five minutes for each 8 MB", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const request = new PassThrough();
  limitArrival(request);
  const body = streamOf(request);
  const openAfter = async (bytes) => {
    request.write(Buffer.alloc(bytes));
    await body.next();
    vi.advanceTimersByTime(4 * 60_000);
    return !request.destroyed;
  };
  expect([await openAfter(9e6), await openAfter(9e6), await openAfter(1e6)]).toEqual([true, true, false]);
});
