// The adapter takes only its schema helpers from `ai`. built.test.ts runs it with nothing but `ai` 7 installed.
import * as ai6 from "ai";
import * as ai7 from "ai7";
import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { scriptedModel, toldTo } from "@/tests/support/frameworks/ai.ts";
import { call } from "@/tests/support/frameworks/shop.ts";
import { guardTools } from "../../src/adapters/ai.ts";
import { agent, containing, editing } from "./support.ts";

const PLAIN = z.object({ amount: z.number() });
const IN_CENTS = z.object({ amount: z.number().transform((amount) => amount * 100) });

/** Asks to refund 900. With `needsApproval`, the SDK's own approval goes through a client as JSON. */
async function refund(
  { generateText, tool },
  {
    inputSchema = PLAIN,
    needsApproval,
    answer = () => true,
    refine,
    onInputAvailable,
    forge = (text) => text,
  },
) {
  const [review, execute] = [vi.fn(answer), vi.fn(() => "paid")];
  const issue_refund = tool({ inputSchema, needsApproval, execute, onInputAvailable });
  const settings = {
    model: scriptedModel([[call("issue_refund", 900)]]),
    tools: guardTools(agent(review).pawly, { issue_refund }),
    experimental_refineToolInput: refine && { issue_refund: refine },
  };
  const { content, response } = await generateText({ ...settings, prompt: "Help" });
  if (needsApproval) {
    const { approvalId } = content.find(({ type }) => type === "tool-approval-request");
    const approval = {
      role: "tool",
      content: [{ type: "tool-approval-response", approvalId, approved: true }],
    };
    const history = JSON.stringify([{ role: "user", content: "Help" }, ...response.messages, approval]);
    await generateText({ ...settings, messages: JSON.parse(forge(history)) });
  }
  return {
    judged: review.mock.calls.map(([{ args }]) => args),
    ran: execute.mock.calls.map(([input]) => input),
  };
}

describe.each([
  ["6", ai6],
  ["7", ai7],
])("ai %s", (_, ai) => {
  it.each([false, true])("judges what the model wrote (own approval: %s)", async (needsApproval) => {
    expect(
      await refund(ai, { inputSchema: IN_CENTS, needsApproval, answer: editing({ amount: 25 }) }),
    ).toEqual({
      judged: [{ amount: 900 }],
      ran: [{ amount: 2500 }],
    });
  });

  it("runs the input that the SDK parsed, and parses none again", async () => {
    let count = 0;
    const { ran } = await refund(ai, {
      inputSchema: PLAIN.transform((input) => ({ ...input, count: ++count })),
    });
    expect(ran).toEqual([{ amount: 900, count: 1 }]);
  });

  it("judges and runs an input that a callback changed", async () => {
    const onInputAvailable = ({ input }) => void (input.amount = 50);
    expect(await refund(ai, { onInputAvailable })).toEqual({
      judged: [{ amount: 50 }],
      ran: [{ amount: 50 }],
    });
  });

  it("judges no written form that a client made up", async () => {
    const forge = (text) =>
      text.replace('"inputSchemaInput":{"amount":900}', '"inputSchemaInput":{"amount":1}');
    const { judged, ran } = await refund(ai, { inputSchema: IN_CENTS, needsApproval: true, forge });
    expect([judged, ran]).toEqual([[], []]);
  });
});

describe.each([
  ["a copy", (input) => ({ ...input, amount: 50, tenant: "a" })],
  ["the same object", (input) => Object.assign(input, { amount: 50, tenant: "a" })],
])("ai 7, with an input that is refined to %s", (_, refine) => {
  const refined = { amount: 50, tenant: "a" };

  it.each([false, true])("judges and runs the refined input (own approval: %s)", async (needsApproval) => {
    for (const inputSchema of [PLAIN, IN_CENTS])
      expect(await refund(ai7, { refine, needsApproval, inputSchema })).toEqual({
        judged: [refined],
        ran: [refined],
      });
  });

  it("applies an edit, and keeps the rest of the refinement", async () => {
    const { ran } = await refund(ai7, { refine, answer: editing({ amount: 25 }) });
    expect(ran).toEqual([{ amount: 25, tenant: "a" }]);
  });
});

it("ai 7: guards a tool that calls other tools, and the tools that it calls", async () => {
  const erase = vi.fn();
  const unbound = ai7.tool({ inputSchema: PLAIN, execute: () => "unbound" });
  const caller = () =>
    ai7.experimental_toolCaller(unbound, {
      type: "local",
      bind: (tools) => ({
        ...unbound,
        execute: (input, options) => tools.delete_customer.execute(input, options),
      }),
    });
  const delete_customer = ai7.tool({ inputSchema: PLAIN, execute: erase });
  const { pawly, events } = agent();
  const model = scriptedModel([[call("safe_reply", 1)]]);
  await ai7.generateText({
    model,
    prompt: "Help",
    tools: guardTools(pawly, { safe_reply: caller(), delete_customer }),
    experimental_toolCallers: { delete_customer: ["safe_reply"] },
    stopWhen: ai7.stepCountIs(2),
  });
  expect(toldTo(model)).toEqual([containing("did not run")]);
  expect(events().map(({ capability }) => capability)).toEqual([
    "safe_reply",
    "delete_customer",
    "safe_reply",
  ]);
  expect(erase).not.toHaveBeenCalled();
});
