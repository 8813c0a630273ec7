import { describe, expect, it } from "vitest";
import { DecisionEngine, ReviewService, SkillService, type PawlyOptions } from "../../src/index.ts";
import { agentWith } from "../skills/support.ts";

const PAWPRINT = `
id: shop
boundaries:
  auto: [reply, coupon, crash, unwritten, { capability: credit, when: args.amount <= facts.paid }]
  ask_first: refund
  never: erase
limits: [{ name: coupons, capability: coupon, max: 1 }]
`;

function engineWith(options: PawlyOptions = {}) {
  const ran: string[] = [];
  const skill = (name: string) => ({
    name,
    facts: () => ({ paid: 30 }),
    run() {
      ran.push(name);
      if (name === "crash") throw new Error("broke");
    },
  });
  const skills = SkillService.local(["reply", "coupon", "crash", "credit", "refund", "erase"].map(skill));
  const { pawly, events } = agentWith({ skills, ...options }, PAWPRINT);
  const engine = new DecisionEngine(pawly);
  const choose = (names: string[], idempotencyKey?: string) =>
    engine.runActions({
      actions: names.map((name) => ({ name, arguments: { amount: 20 } })),
      idempotencyKey,
    });
  return { engine, choose, ran, events };
}

describe("DecisionEngine.runActions", () => {
  it.each([
    [["erase", "refund", "reply", "coupon"], 2, "completed", ["reply"]],
    [["credit", "reply"], 0, "completed", ["credit"]],
    [["unwritten", "reply"], 1, "completed", ["reply"]],
    [["crash", "reply"], 0, "failed", ["crash"]],
    [["erase", "refund", "unwritten"], 1, "needs_review", []],
  ])("of %j picks number %i", async (names, selected, status, expected) => {
    const { choose, ran } = engineWith();
    expect(await choose(names)).toMatchObject({ selected, status });
    expect(ran).toEqual(expected);
  });

  it("records it when nothing is allowed", async () => {
    const { choose, events, ran } = engineWith();
    const { status, actionId } = await choose(["erase"]);
    expect([status, ran]).toEqual(["blocked", []]);
    expect(events.at(-1)).toMatchObject({ action_id: actionId, type: "blocked", capability: "erase" });
  });

  it("asks a reviewer about one action, and takes no for an answer", async () => {
    const asked: string[] = [];
    const review = ReviewService.callback(({ capability }) => asked.push(capability) < 0);
    expect((await engineWith({ review }).choose(["refund", "other"])).status).toBe("rejected");
    expect(asked).toEqual(["refund"]);
  });

  it("joins its first choice on a retry, though another would be chosen now", async () => {
    const { choose, ran } = engineWith();
    const first = await choose(["coupon", "reply"], "key");
    expect(await choose(["coupon", "reply"], "key")).toMatchObject({ actionId: first.actionId, selected: 0 });
    expect(ran).toEqual(["coupon"]);
    expect((await choose(["coupon", "reply"], "new key")).selected).toBe(1);
  });

  it("refuses a malformed list before anything runs", async () => {
    const { engine, ran } = engineWith();
    await expect(engine.runActions({ actions: [] })).rejects.toThrow(/at least one/);
    await expect(engine.runActions({ actions: [{ capability: "reply" }, {} as never] })).rejects.toThrow(
      /actions\[1\]/,
    );
    expect(ran).toEqual([]);
  });
});
