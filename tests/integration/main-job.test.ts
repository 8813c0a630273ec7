import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { AuditService, BlockedError } from "@/sdk/src/index.ts";
import { cloudAgent, REFUND, REPLY } from "../support/agent.ts";
import { useConsole } from "../support/console.ts";
import { scratchFolder } from "../support/storage.ts";

const world = useConsole();

const typesOf = (events) => events.map(({ type }) => type);

describe("an agent asks", () => {
  test("auto runs, and leaves a receipt with its result", async () => {
    const { pawly, runs } = cloudAgent(world.project);
    const done = await pawly.execute({ ...REPLY, context: { ticket: 7 } });
    expect(done).toMatchObject({ status: "completed", result: { done: "safe_reply" } });
    expect(runs).toEqual([{ ...REPLY, context: { ticket: 7 } }]);

    await pawly.flush();
    const receipt = await world.project.receipt(done.actionId);
    expect(receipt).toMatchObject({
      status: "completed",
      source: "console",
      args: REPLY.args,
      outcome: { result: done.result },
    });
    expect(typesOf(receipt.timeline)).toEqual(["started", "completed"]);
    expect(done.actionReceipt.url).toBe(
      `${world.project.url}/p/${world.project.id}/receipts/${done.actionId}`,
    );
  });

  test("never is blocked, with the line that says so", async () => {
    const { pawly, runs } = cloudAgent(world.project);
    const blocked = await pawly.execute({ capability: "Delete Customer" });
    expect(blocked).toMatchObject({ status: "blocked", error: { code: "boundary_never" } });
    expect(runs).toEqual([]);
    expect((await world.project.receipt(blocked.actionId)).decision.reasons[0]).toMatchObject({
      line: 6,
      origin: "file",
    });
  });

  test("achieve picks the capability, and records a goal that fits none", async () => {
    const { pawly, runs } = cloudAgent(world.project);
    expect((await pawly.achieve({ objective: "safe reply to the question" })).status).toBe("completed");
    expect(runs[0].args).toEqual({ objective: "safe reply to the question" });
    expect((await pawly.achieve({ objective: "issue refund for order 123" })).status).toBe("needs_review");
    expect((await pawly.achieve({ objective: "delete_customer" })).status).toBe("blocked");
    const lost = await pawly.achieve({ objective: "book a flight" });
    expect(lost.status).toBe("unsupported_goal");
    await pawly.flush();
    expect(await world.project.receipt(lost.actionId)).toMatchObject({
      status: "unsupported_goal",
      objective: "book a flight",
    });
    expect(runs).toHaveLength(1);
  });

  test("a skill that throws gives failed, for the caller and the record", async () => {
    const skills = { safe_reply: () => Promise.reject(new Error("Mailbox full")) };
    const { pawly } = cloudAgent(world.project, { skills });
    const failed = await pawly.execute(REPLY);
    expect(failed).toMatchObject({ status: "failed", error: { message: "Mailbox full" } });
    await expect.poll(() => world.project.status(failed.actionId)).toBe("failed");
  });
});

describe("a reviewer answers", () => {
  test("an approval lets the waiting agent go on", async () => {
    const { project } = world;
    const { pawly, runs } = cloudAgent(project);
    const waiting = pawly.execute({ ...REFUND, waitMs: 20_000 });
    await expect.poll(project.reviews).toHaveLength(1);
    const [review] = await project.reviews();
    expect(review).toMatchObject({ ...REFUND, status: "pending", revision: 1 });
    expect(runs).toEqual([]);

    await project.approve(review.action_id, { note: "Checked the order" });
    expect(await waiting).toMatchObject({
      status: "completed",
      actionId: review.action_id,
      actionReceipt: { copy: false, review: { by: "owner@example.com", note: "Checked the order" } },
    });
    await pawly.flush();
    const { timeline } = await project.receipt(review.action_id);
    expect(typesOf(timeline)).toEqual(["review_requested", "approved", "started", "completed"]);
    expect(timeline[1].actor.name).toBe("owner@example.com");
    expect(await project.reviews()).toEqual([]);
  });

  test("a rejection reaches the agent with its note", async () => {
    const { pawly, runs } = cloudAgent(world.project);
    const asked = await pawly.execute(REFUND);
    expect(asked.status).toBe("needs_review");
    expect(asked.actionReceipt.review.url).toContain(`/reviews/${asked.actionId}`);
    const waiting = pawly.resume(asked.actionId, { waitMs: 20_000 });
    await world.project.reject(asked.actionId, "Offer a voucher");
    expect(await waiting).toMatchObject({
      status: "rejected",
      error: { message: expect.stringContaining("Offer a voucher") },
    });
    expect(runs).toEqual([]);
  });

  test("a second answer gets 409, and names who answered first", async () => {
    const { actionId } = await cloudAgent(world.project).pawly.execute(REFUND);
    const answers = await Promise.all(
      ["approve", "reject", "approve", "reject"].map((decision) =>
        world.project.decide(actionId, { decision }),
      ),
    );
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409]);
    expect(answers.find(({ status }) => status === 409).body.error.message).toContain("owner@example.com");
  });

  test("many waiting actions share one held request, and each gets its own answer", async () => {
    const { pawly } = cloudAgent(world.project, { skills: { issue_refund: ({ n }) => n } });
    const waiting = Array.from({ length: 40 }, (_, n) =>
      pawly.execute({ capability: "issue_refund", args: { n }, waitMs: 30_000 }),
    );
    await expect.poll(world.project.reviews).toHaveLength(40);
    for (const { action_id, args } of (await world.project.reviews()).reverse()) {
      await (args.n % 2 ? world.project.approve(action_id) : world.project.reject(action_id));
    }
    const results = await Promise.all(waiting);
    expect(results.map(({ status, result }) => result ?? status)).toEqual(
      results.map((_, n) => (n % 2 ? n : "rejected")),
    );
  });

  test("a review that nobody answers expires, and can't be approved afterwards", async () => {
    const pawprint = "id: a\nboundaries: { ask_first: [issue_refund] }\nreview: { expires_after: 1s }";
    const expired = await cloudAgent(world.project, { pawprint }).pawly.execute({
      ...REFUND,
      waitMs: 20_000,
    });
    expect(expired.status).toBe("expired");
    expect((await world.project.decide(expired.actionId, { decision: "approve" })).status).toBe(409);
  });

  test("the agent can withdraw a request, approved or not", async () => {
    const { pawly, runs } = cloudAgent(world.project);
    const { actionId } = await pawly.execute(REFUND);
    await world.project.approve(actionId);
    expect((await pawly.cancel(actionId, { note: "The customer left" })).status).toBe("cancelled");
    expect((await pawly.resume(actionId)).status).toBe("cancelled");
    expect(runs).toEqual([]);
  });

  test("a wrapped function waits for the answer, and resume can't run it elsewhere", async () => {
    const { project } = world;
    const { pawly, runs } = cloudAgent(project);
    const refund = pawly.wrap("issue_refund", (orderId, amount) => `${orderId}:${amount}`);
    const approved = refund("A-1", 40);
    const rejected = refund("A-2", 50).catch((error) => error);
    await expect.poll(project.reviews).toHaveLength(2);
    const [first, second] = await project.reviews();
    expect(first).toMatchObject({ executor: "wrapper", args: { parameters: ["A-1", 40] } });
    await project.approve(first.action_id);
    await project.reject(second.action_id, "No");
    expect(await approved).toBe("A-1:40");
    expect(await rejected).toBeInstanceOf(BlockedError);

    const impatient = pawly.wrap("issue_refund", () => "ran", { waitMs: 0 });
    const { actionId } = await impatient().catch((error) => error);
    await project.approve(actionId);
    expect((await pawly.resume(actionId)).error.code).toBe("wrong_executor");
    expect(runs).toEqual([]);
    expect(await impatient()).toBe("ran");
  });

  test("a local file beside the console gets each step that this process saw", async () => {
    const localPath = join(scratchFolder(), "audit.jsonl");
    const { pawly } = cloudAgent(world.project, { audit: AuditService.cloud({ localPath }) });
    const waiting = pawly.execute({ ...REFUND, waitMs: 20_000 });
    await expect.poll(world.project.reviews).toHaveLength(1);
    await world.project.approve((await world.project.reviews())[0].action_id);
    await waiting;
    const events = readFileSync(localPath, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(typesOf(events)).toEqual(["review_requested", "approved", "started", "completed"]);
    expect(events[0].data.request.call.args).toEqual(REFUND.args);
  });
});
