import { describe, expect, it } from "vitest";
import { ReviewService, type ReviewCallback } from "../../src/index.ts";
import { shopWith } from "./support.ts";

const shop = (ask: ReviewCallback) => shopWith(ReviewService.callback(ask));

describe("ReviewService.callback", () => {
  it.each([
    [true, "completed"],
    [{ approved: true, ticket: 7 }, "completed"],
    [false, "rejected"],
    [{ approved: false }, "rejected"],
    [undefined, "blocked"],
    ["yes", "blocked"],
    [{ approved: "true" }, "blocked"],
    [{ approved: true, capability: "delete_customer" }, "blocked"],
    [{ approved: true, action_id: "act_other" }, "blocked"],
    [{ approved: true, edited_args: { amount: 1 } }, "blocked"],
    [{ approved: true, args: "amount=1" }, "blocked"],
    [{ approved: true, args: { amount: 5000 } }, "blocked"],
  ])("takes %j as %s", async (answer, status) => {
    const { refund, paid } = shop(async () => answer as never);
    expect((await refund()).status).toBe(status);
    expect(paid).toHaveLength(status === "completed" ? 1 : 0);
  });

  it("blocks the call when it throws", async () => {
    const { error } = await shop(() => Promise.reject(new Error("chat is down"))).refund();
    expect(error).toEqual({ code: "review_failed", message: expect.stringContaining("chat is down") });
  });

  it("runs an edit, and nothing that was changed in the request", async () => {
    const { refund, paid } = shop((request) => {
      request.args.to = "elsewhere";
      return { approved: true, args: { amount: 10 }, reviewer: "Ada", note: "Part only" };
    });
    expect((await refund({ to: "card" })).actionReceipt.review).toMatchObject({
      by: "Ada",
      note: "Part only",
    });
    expect(paid).toEqual([{ amount: 10, to: "card" }]);
  });

  it("ignores an approval that comes after the expiry", async () => {
    const { refund, paid } = shop(
      (_, { signal }) => new Promise((resolve) => signal.addEventListener("abort", () => resolve(true))),
    );
    expect((await refund({ brief: true })).status).toBe("expired");
    expect(paid).toEqual([]);
  });

  it("needs two names for two approvals", async () => {
    expect((await shop(() => true).refund({ amount: 600 })).status).toBe("blocked");
    const pair = shop(({ approved_by }) => ({ approved: true, reviewer: approved_by.length ? "Bo" : "Ada" }));
    expect((await pair.refund({ amount: 600 })).status).toBe("completed");
  });
});
