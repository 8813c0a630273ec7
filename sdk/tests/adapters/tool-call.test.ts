import { describe, expect, it, vi } from "vitest";
import { passToolCall } from "../../src/adapters/tool-call.ts";
import { ReviewService } from "../../src/index.ts";
import { localAgent } from "../runtime/support.ts";

const ID = "call_Qx7Lm2VbN9pTz4KdR8sWy1Hc";
const REFUND = { name: "issue_refund", args: { amount: 40 }, callId: ID };
const reviewed = (answer) => localAgent({ review: ReviewService.callback(answer) }).pawly;

describe("a tool call", () => {
  it("gives the caller the very value, and a replay the record", async () => {
    const { pawly } = localAgent();
    const value = new Map([[1, 2n]]);
    const call = { name: "safe_reply", args: {}, callId: ID, run: vi.fn(() => value) };
    const first = await passToolCall(pawly, call);
    expect(first.result).toBe(value);
    expect(first.notice).toBeUndefined();
    expect((await passToolCall(pawly, call)).notice).toContain("already ran");
    expect(call.run).toHaveBeenCalledOnce();
  });

  it("tells calls apart whose ids repeat or are missing", async () => {
    const { pawly } = localAgent();
    const run = vi.fn();
    const call = { name: "safe_reply", args: { text: "a" }, callId: "call_0", run };
    await passToolCall(pawly, call, { runId: "one" });
    await passToolCall(pawly, call, { runId: "two" });
    await passToolCall(pawly, { ...call, args: { text: "b" } }, { runId: "two" });
    await passToolCall(pawly, { ...call, callId: "" });
    await passToolCall(pawly, { ...call, callId: undefined });
    expect(run).toHaveBeenCalledTimes(5);
  });

  it.each(["call_0", "functions.safe_reply:0", "call_000000000000000000001"])(
    "takes %s for a replay only within a run",
    async (callId) => {
      const { pawly } = localAgent();
      const call = { name: "safe_reply", args: {}, callId, run: vi.fn() };
      const twice = async () => [await passToolCall(pawly, call), await passToolCall(pawly, call)];
      await twice();
      await pawly.session(twice, { runId: "chat" });
      expect(call.run).toHaveBeenCalledTimes(3);
    },
  );

  it("doesn't wait where nobody could answer", async () => {
    const outcome = await passToolCall(localAgent().pawly, { ...REFUND, run: vi.fn() });
    expect(outcome).toMatchObject({ status: "needs_review", notice: expect.stringContaining("not run yet") });
  });

  it("withdraws an approval whose edit the tool's schema refuses", async () => {
    const pawly = reviewed(() => ({ approved: true, args: { amount: -1 } }));
    const run = vi.fn();
    const check = () => Promise.reject(new Error("amount is negative"));
    const { notice, actionId } = await passToolCall(pawly, { ...REFUND, run, check });
    expect(notice).toMatch(/did not run.*amount is negative/);
    expect((await pawly.resume(actionId)).status).toBe("cancelled");
    expect(run).not.toHaveBeenCalled();
  });

  it("stops waiting on an abort, and leaves the approval to the same call", async () => {
    const controller = new AbortController();
    let approve;
    const pawly = reviewed(
      () => new Promise((resolve) => ((approve = resolve), setImmediate(() => controller.abort()))),
    );
    const run = vi.fn();
    const aborted = await passToolCall(pawly, { ...REFUND, run, signal: controller.signal });
    expect(aborted.status).toBe("needs_review");
    approve(true);
    await new Promise(setImmediate);
    expect(run).not.toHaveBeenCalled();
    expect(await passToolCall(pawly, { ...REFUND, run })).toMatchObject({
      status: "completed",
      actionId: aborted.actionId,
    });
  });

  it("starts nothing once aborted, and uses no id up", async () => {
    const { pawly } = localAgent();
    const call = { name: "safe_reply", args: {}, callId: ID, run: vi.fn() };
    expect((await passToolCall(pawly, { ...call, signal: AbortSignal.abort() })).error.code).toBe("aborted");
    expect(call.run).not.toHaveBeenCalled();
    expect((await passToolCall(pawly, call)).status).toBe("completed");
  });
});
