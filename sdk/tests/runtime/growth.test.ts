import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { AuditService, PolicyService } from "../../src/index.ts";
import { Tallies } from "../../src/runtime/local/tallies.ts";
import { localAgent, REFUND, REPLY, scratchPath } from "./support.ts";

const HOUR_MS = 3_600_000;

/** What a process holds for each of `count` more runs of `each`, once as many have warmed it up. */
async function heldPerCall(count, each) {
  const script = `import { AuditService, parsePawprint, Pawly, SkillService } from "pawly";
    import { readdirSync } from "node:fs";
    const skills = SkillService.local({ reply: ({ text }) => text });
    const pawprint = parsePawprint("id: a\\ndefault: auto");
    const path = process.argv[1];
    const held = () => (gc(), { bytes: process.memoryUsage().heapUsed, files: readdirSync("/dev/fd").length });
    let before;
    for (let n = 0; n < ${2 * count}; n++) {
      if (n === ${count}) before = held();
      if ((await ${each}).status !== "completed") throw new Error("It did not run.");
    }
    const after = held();
    console.log(JSON.stringify({ bytes: (after.bytes - before.bytes) / ${count}, files: after.files - before.files }));`;
  const options = ["--expose-gc", "--input-type=module", "-e", script, scratchPath("audit.jsonl")];
  return JSON.parse((await promisify(execFile)(process.execPath, options)).stdout);
}

describe("a Pawly for each request", () => {
  test.each(["undefined", "AuditService.local(path)"])("holds nothing, with the audit %s", async (audit) => {
    const each = `new Pawly(pawprint, { skills, audit: ${audit} }).execute({ capability: "reply" })`;
    const { bytes, files } = await heldPerCall(5_000, each);
    expect(bytes).toBeLessThan(100);
    expect(files).toBeLessThanOrEqual(1);
  });

  test("can resume another's review, with its own skill, after a third has closed", async () => {
    const answers = [];
    const asker = localAgent({ review: { review: () => new Promise((answer) => answers.push(answer)) } });
    const { actionId } = await asker.pawly.execute({ ...REFUND, waitMs: 0 });
    await localAgent().pawly.close();
    const { pawly, runs } = localAgent();
    const resumed = pawly.resume(actionId, { waitMs: 5_000 });
    answers[0]({ approved: true });
    expect((await resumed).status).toBe("completed");
    expect([asker.runs.length, runs.length]).toEqual([0, 1]);
  });

  test("lets another's unanswered requests expire, so that they don't fill the queue", async () => {
    const pawprint = "id: a\ndefault: ask_first\nreview: { expires_after: 1ms }";
    const types = [];
    const audit = AuditService.custom(({ type }) => void types.push(type));
    localAgent({ pawprint, review: { review: () => ({ approved: true }) } });
    await localAgent({ pawprint, audit }).pawly.execute(REFUND);
    await sleep(5);
    await localAgent({ pawprint, audit }).pawly.execute(REPLY);
    expect(types).toEqual(["review_requested", "expired", "review_requested"]);
  });

  test.each([
    ["policy service", () => ({ policy: PolicyService.local() })],
    ["audit file", () => ({ audit: AuditService.local(scratchPath("audit.jsonl")) })],
    ["agent id", (n) => ({ pawprint: `id: agent-${n}\ndefault: auto` })],
  ])("shares nothing with one that has another %s", async (_what, options) => {
    const agents = [1, 2].map((n) => localAgent(options(n)));
    for (const { pawly } of agents) await pawly.execute({ ...REPLY, idempotencyKey: "k" });
    expect(agents.map(({ runs }) => runs.length)).toEqual([1, 1]);
  });
});

describe("an old idempotency key", () => {
  test("costs little, however large its result was", async () => {
    const each = `new Pawly(pawprint, { skills }).execute({
      capability: "reply", args: { text: ("line " + n + " ").repeat(300) }, idempotencyKey: "k" + n })`;
    expect((await heldPerCall(5_000, each)).bytes).toBeLessThan(1_000);
  });

  test("still answers for its call, and says that the result is gone", async () => {
    let count = 0;
    const { pawly } = localAgent({
      skills: {
        safe_reply: { run: () => `${++count} ${"word ".repeat(1_000)}`, undo: () => {} },
        lookup_order: () => Promise.reject(new Error("No such order")),
      },
    });
    const call = (idempotencyKey, capability = "safe_reply") =>
      pawly.execute({ capability, idempotencyKey, runId: "r" });
    const { actionId } = await call("first");
    await call("failed", "lookup_order");
    await call("refused", "delete_customer");
    const rolledBack = pawly.session(async () => {
      await call("undone");
      for (let n = 0; n < 2_000; n++) await call(`k${n}`);
      throw new Error("Stop");
    });
    await expect(rolledBack).rejects.toThrow("Stop");

    expect(await call("first")).toMatchObject({
      status: "completed",
      actionId,
      result: undefined,
      actionReceipt: { copy: true, policy: { alerts: [{ code: "result_dropped" }] } },
    });
    expect((await call("failed", "lookup_order")).error.message).toBe("No such order");
    expect((await call("refused", "delete_customer")).error.message).toContain("delete_customer");
    expect((await call("undone")).error.code).toBe("rolled_back");
    expect((await call("first", "lookup_order")).error.code).toBe("idempotency_conflict");
    expect(count).toBe(2_002);
  });
});

describe("the use of a limit", () => {
  test("is exact in its window, and never too little when the window is lengthened", () => {
    const tallies = new Tallies();
    const kept = [];
    const now = 100_000 * 10_000;
    for (let n = 1; n <= 100_000; n++) {
      const use = { at: n * 10_000, amount: 1 + (n % 3) };
      tallies.used("b", HOUR_MS, use.at);
      tallies.add("b", use);
      kept.push(use);
      // Given back soon, or long after it has left the window.
      if (n % 7 === 0) tallies.remove("b", kept.splice(n % 700 === 0 ? -500 : -2, 1)[0]);
    }
    const truth = (windowMs) =>
      kept.reduce((sum, use) => sum + (use.at > now - windowMs ? use.amount : 0), 0);
    expect(tallies.used("b", HOUR_MS, now)).toBe(truth(HOUR_MS));
    for (const windowMs of [2 * HOUR_MS, 24 * HOUR_MS, 200 * HOUR_MS]) {
      expect(tallies.used("b", windowMs, now)).toBeGreaterThanOrEqual(truth(windowMs));
      expect(tallies.used("b", windowMs, now)).toBeLessThanOrEqual(truth(windowMs * 1.07));
    }
    expect(tallies.used("b", undefined, now)).toBe(truth(Infinity));
    expect(tallies.used("b", 60_000, now)).toBe(truth(60_000));
  });

  test("is still counted after the clock is set back", () => {
    const tallies = new Tallies();
    tallies.add("b", { at: HOUR_MS, amount: 1 });
    expect(tallies.used("b", 60_000, 2 * HOUR_MS)).toBe(0);
    tallies.add("b", { at: 1_000, amount: 5 });
    expect(tallies.used("b", 60_000, 1_000)).toBeGreaterThanOrEqual(5);
  });
});
