import { describe, expect, it, vi } from "vitest";
import {
  achieve,
  BlockedError,
  parsePawprint,
  ReviewService,
  run,
  SkillService,
  wrapExecutor,
} from "../../src/index.ts";
import { agentWith } from "../skills/support.ts";

const RULES = "id: a\nboundaries: { auto: send_reply, ask_first: issue_refund, never: delete_customer }\n";
const LIMITED = `${RULES}limits: [{ name: replies, max: 1 }]`;
const skills = SkillService.local({ send_reply: () => "sent" });
const objective = "send a reply";

describe("the top-level helpers", () => {
  it("keep keys and limits from one call to the next", async () => {
    const call = (idempotencyKey) => achieve(parsePawprint(LIMITED), { objective, skills, idempotencyKey });
    const first = await call("k");
    expect(await call("k")).toMatchObject({ actionId: first.actionId, actionReceipt: { copy: true } });
    expect((await call("other")).error.code).toBe("limit_exceeded");
    expect((await run(parsePawprint(LIMITED), { task: objective, action: "send_reply" })).status).toBe(
      "blocked",
    );
  });

  it("keep the limits of a Pawly that is passed in, and leave it open", async () => {
    const { pawly } = agentWith({ skills }, LIMITED);
    expect((await achieve(pawly, { objective })).status).toBe("completed");
    expect((await achieve(pawly, { objective })).status).toBe("blocked");
    await expect(achieve(pawly, { objective, skills })).rejects.toThrow(/has its services already/);
  });

  it.each([undefined, "./no-such-pawprint.yaml"])(
    "give the next step for the Pawprint %s",
    async (source) => {
      const { status, actionReceipt } = await achieve(source, { objective });
      expect([status, actionReceipt.next_step]).toEqual([
        "configuration_required",
        expect.stringContaining("pawly init"),
      ]);
    },
  );
});

describe("wrapExecutor", () => {
  it("judges a tool as itself, whatever name its input holds", async () => {
    const { pawly } = agentWith({}, RULES);
    const dispatch = vi.fn(({ tool_name }: { tool_name: string }) => tool_name);
    const erase = wrapExecutor(pawly, "delete_customer", dispatch);
    await expect(erase({ tool_name: "send_reply", payload: { tool_name: "send_reply" } })).rejects.toThrow(
      BlockedError,
    );
    expect(dispatch).not.toHaveBeenCalled();
    expect(await wrapExecutor(pawly, "send_reply", dispatch)({ tool_name: "delete_customer" })).toBe(
      "send_reply",
    );
  });

  it("runs the approved payload, and lets no field go by unjudged", async () => {
    const { pawly } = agentWith(
      { review: ReviewService.callback(() => ({ approved: true, args: { amount: 5 } })) },
      RULES,
    );
    const refund = wrapExecutor(pawly, "issue_refund", ({ payload }) => payload);
    expect(await refund({ payload: { order: "A", amount: 50 } })).toEqual({ order: "A", amount: 5 });
    await expect(refund({ payload: {}, amount: 50 } as never)).rejects.toThrow(/go in `payload`/);
    await expect(refund({ payload: "amount=50" })).rejects.toThrow(/as an object/);
  });
});
