import { expect, test } from "vitest";
import { cardsOf } from "@/lib/pawprints/board.ts";
import { examine, tryCall } from "@/lib/pawprints/examine.ts";
import { moveCapability } from "@/lib/pawprints/move.ts";
import { boundaryOf } from "@/lib/skills/boundaries.ts";
import { parsePawprint } from "@/sdk/src/core/pawprint/parse.ts";
import { Rulebook } from "@/sdk/src/core/policy/rulebook.ts";
import { cloudAgent } from "../support/agent.ts";
import { useConsole } from "../support/console.ts";

const world = useConsole();

const OPEN = "id: refunds\nboundaries:\n  auto: [issue_refund]\n";
const MISSPELT = `${OPEN}  never: [{ capability: issue_refunds, when: args.amount > 20 }]\n`;
const refund = (amount) => ({ capability: "issue_refund", args: { amount } });

test("a published typo holds the call for a person, until both names are declared", async () => {
  const { pawly, runs } = cloudAgent(world.project, { pawprint: OPEN });
  await world.project.publish("refunds", MISSPELT);
  const held = await pawly.execute(refund(5000));
  expect([held.status, runs]).toEqual(["needs_review", []]);
  expect((await world.project.receipt(held.actionId)).decision.message).toMatch(
    /"issue_refunds".*"issue_refund"/,
  );

  await world.project.publish("refunds", `${MISSPELT}capabilities: [issue_refund, issue_refunds]\n`);
  expect((await pawly.execute(refund(4000))).status).toBe("completed");
});

test("a standing grant doesn't answer for a misspelt never", async () => {
  const { pawly } = cloudAgent(world.project, { pawprint: OPEN.replace("auto", "ask_first") });
  const { actionId } = await pawly.execute(refund(10));
  await world.project.approve(actionId, { grant: { condition: "args.amount > 0" } });
  expect((await pawly.execute(refund(11))).status).toBe("completed");
  await world.project.publish("refunds", MISSPELT);
  expect((await pawly.execute(refund(5000))).status).toBe("needs_review");
});

test("the backtest shows what a draft's typo would hold", async () => {
  const { pawly } = cloudAgent(world.project, { pawprint: OPEN });
  await world.project.publish("refunds", OPEN);
  await pawly.execute(refund(5));
  await pawly.close();
  const path = `${world.project.path}/pawprints/refunds/backtest`;
  expect((await world.project.api.ok("POST", path, { source: MISSPELT })).changes).toMatchObject([
    { before: "allow", after: "require_approval", count: 1 },
  ]);
});

test("the editor and the catalog show the decision that the gate makes", () => {
  const pawprint = parsePawprint(MISSPELT);
  expect(tryCall(refund(5), pawprint).verdict.reason_codes).toEqual(["near_miss"]);
  expect(cardsOf(pawprint)[0]).toMatchObject({ name: "issue_refund", boundary: "ask_first", line: 4 });
  expect(() => moveCapability(MISSPELT, "issue_refund", "auto")).toThrow('names "issue_refunds"');
  expect(examine(OPEN, "refunds", pawprint).overruled[0]).toMatchObject({
    message: expect.stringContaining("issue_refund needs review because of a likely typo"),
    file_line: 4,
  });
  const books = [new Rulebook(pawprint, "published")];
  expect(boundaryOf("refunds", books, "issue_refund", false).outcomes).toEqual(["ask_first"]);
});
