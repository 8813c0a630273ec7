// What is particular to each framework, under local policy. tests/integration/adapters.test.ts has the reviews.
import { run, RunContext, webSearchTool } from "@openai/agents";
import { generateText, stepCountIs, streamText, tool } from "ai";
import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { runAi, scriptedModel, toldTo } from "@/tests/support/frameworks/ai.ts";
import { runMiddleware, runTools } from "@/tests/support/frameworks/langchain.ts";
import {
  runOpenAI,
  scriptedAgent,
  shopTool,
  toldTo as toldAgent,
} from "@/tests/support/frameworks/openai-agents.ts";
import { call, newShop } from "@/tests/support/frameworks/shop.ts";
import * as ai from "../../src/adapters/ai.ts";
import { guardHooks } from "../../src/adapters/claude-agent.ts";
import * as langchain from "../../src/adapters/langchain.ts";
import * as openai from "../../src/adapters/openai-agents.ts";
import { BlockedError } from "../../src/index.ts";
import { localAgent } from "../runtime/support.ts";
import { agent, containing, editing } from "./support.ts";

describe.each([
  ["Vercel AI", runAi],
  ["OpenAI Agents", runOpenAI],
  ["LangChain tools", runTools(langchain)],
  ["LangChain middleware", runMiddleware(langchain)],
])("%s", (_, runAgent) => {
  it("takes options for each call, and an id that comes again in another run for a new call", async () => {
    const [{ pawly, events }, shop] = [agent(), newShop()];
    for (const runId of ["one", "two"]) {
      const options = (_runtime, { name, args }) => ({ runId, context: { name }, facts: () => args });
      await runAgent({ pawly, shop, script: [[call("safe_reply", 1, "call_0")]], options });
    }
    expect(shop.runs).toHaveLength(2);
    expect(events()[0].data.request).toMatchObject({
      run_id: "one",
      call: { context: { name: "safe_reply" }, facts: { amount: 1 } },
    });
  });

  it("keeps conversations apart with no run, though their calls are numbered alike", async () => {
    const [{ pawly }, shop] = [
      agent(() => new Promise((resolve) => setTimeout(resolve, 20, true))),
      newShop(),
    ];
    const converse = () => runAgent({ pawly, shop, script: [[call("issue_refund", 1, "call_0")]] });
    await Promise.all([converse(), converse()]);
    await converse();
    expect(shop.runs).toHaveLength(3);
  });

  it("records a tool's error as a failure", async () => {
    const { pawly, last } = agent();
    const shop = { execute: () => () => Promise.reject(new Error("The till is closed")) };
    await runAgent({ pawly, shop, script: [[call("safe_reply", 1)]] }).catch(() => {});
    expect(last().status).toBe("failed");
  });
});

describe("Vercel AI", () => {
  const generate = (tools, script, prompt = "Help") => {
    const model = scriptedModel(script);
    return generateText({ model, tools, prompt, stopWhen: stepCountIs(5) }).then(({ steps }) => ({
      steps,
      told: toldTo(model),
    }));
  };

  it("judges what the model wrote, transforms an edit once, and gives the caller the real value", async () => {
    const answer = vi.fn(editing({ amount: 25 }));
    const inputSchema = z.object({ amount: z.number().transform((amount) => BigInt(amount) * 100n) });
    const issue_refund = tool({
      inputSchema,
      execute: ({ amount }) => new Map([["cents", amount]]),
      toModelOutput: ({ output }) => ({ type: "text", value: `${output.get("cents")} cents` }),
    });
    const { steps, told } = await generate(ai.guardTools(agent(answer).pawly, { issue_refund }), [
      [call("issue_refund", 40)],
    ]);
    expect(answer.mock.calls[0][0].args).toEqual({ amount: 40 });
    expect(steps[0].toolResults[0].output).toEqual(new Map([["cents", 2500n]]));
    expect(told).toEqual([expect.stringMatching(/^A reviewer changed.*\n\n2500 cents$/)]);
  });

  it("refuses an edit of input that arrived already transformed", async () => {
    const execute = vi.fn();
    const inputSchema = z.object({ amount: z.number().transform((amount) => amount * 100) });
    const tools = ai.guardTools(agent(editing({ amount: 2500 })).pawly, {
      issue_refund: tool({ inputSchema, execute }),
    });
    await expect(tools.issue_refund.execute({ amount: 4000 }, {})).rejects.toThrow("a second time");
    expect(execute).not.toHaveBeenCalled();
  });

  it("runs each call whose id is missing, or comes again in a later step or another conversation", async () => {
    const execute = vi.fn(() => "sent");
    const tools = ai.guardTools(agent().pawly, { safe_reply: tool({ inputSchema: z.object({}), execute }) });
    const step = (id) => [call("safe_reply", 1, id)];
    await generate(tools, [step("call_0"), step("call_0"), step(""), step("")]);
    await generate(tools, [step("call_0")], "Something else");
    expect(execute).toHaveBeenCalledTimes(5);
  });

  it.each([
    ["call_0", [1, 2]],
    ["toolu_01Qx7Lm2VbN9pTz4KdR8sWy1", [1, 1]],
  ])(
    "with no run, %s has run %j times after each of two approvals that are sent twice",
    async (id, totals) => {
      const execute = vi.fn(() => "sent");
      const safe_reply = tool({ inputSchema: z.object({}), needsApproval: true, execute });
      const tools = ai.guardTools(agent().pawly, { safe_reply });
      for (const total of totals) {
        const model = scriptedModel([[call("safe_reply", 1, id)]]);
        const { content, response } = await generateText({ model, tools, prompt: "Help" });
        const answer = {
          type: "tool-approval-response",
          approvalId: content.at(-1).approvalId,
          approved: true,
        };
        const history = [
          { role: "user", content: "Help" },
          ...response.messages,
          { role: "tool", content: [answer] },
        ];
        for (let time = 0; time < 2; time++)
          await generateText({ model, tools, messages: structuredClone(history) });
        expect(execute).toHaveBeenCalledTimes(total);
      }
    },
  );

  it("passes a stream on as it comes, masked, and records its last value", async () => {
    const { pawly, last } = agent(editing({ amount: 25 }));
    let release;
    const seenFirst = new Promise((resolve) => (release = resolve));
    const issue_refund = tool({
      inputSchema: z.object({ amount: z.number() }),
      async *execute({ amount }) {
        yield { log: `used ghp_${"a1".repeat(18)}` };
        await seenFirst;
        yield { amount };
      },
    });
    const model = scriptedModel([[call("issue_refund", 40)]]);
    const tools = ai.guardTools(pawly, { issue_refund });
    const outputs = [];
    for await (const part of streamText({ model, tools, prompt: "Help", stopWhen: stepCountIs(2) })
      .fullStream)
      if (part.type === "tool-result") release(outputs.push(part.output));
    expect(outputs).toEqual([{ log: containing("[secret:") }, { amount: 25 }, { amount: 25 }]);
    expect(last().data.outcome.result).toEqual({ amount: 25 });
    expect(toldTo(model)).toEqual([containing("A reviewer changed")]);
  });

  it("never starts a streaming tool that is refused", async () => {
    const started = vi.fn();
    const delete_customer = tool({
      inputSchema: z.object({}),
      async *execute() {
        yield started();
      },
    });
    const { steps } = await generate(ai.guardTools(agent().pawly, { delete_customer }), [
      [call("delete_customer", 1)],
    ]);
    expect(steps[0].content.at(-1).error).toBeInstanceOf(BlockedError);
    expect(started).not.toHaveBeenCalled();
  });

  it("refuses to pass on a tool that it can't guard", () => {
    expect(() => ai.guardTools(agent().pawly, { ask: tool({ inputSchema: z.object({}) }) })).toThrow(
      /tool ask: it has no `execute`/,
    );
  });
});

describe("OpenAI Agents", () => {
  const told = async (pawly, more, amount = 40) => {
    const scripted = scriptedAgent(openai.guardTools(pawly, [shopTool(newShop(), "issue_refund", more)]), [
      [call("issue_refund", amount)],
    ]);
    const { newItems } = await run(scripted, "Help");
    return {
      text: toldAgent(scripted)[0],
      output: newItems.find(({ type }) => type === "tool_call_output_item").output,
    };
  };

  it("doesn't count the review against the tool's time limit, and leaves a tool that outlives it in doubt", async () => {
    const { pawly, last } = agent(() => new Promise((resolve) => setTimeout(resolve, 60, true)));
    expect((await told(pawly, { timeoutMs: 30 })).text).toBe("did issue_refund 4000");
    const execute = () => new Promise(() => {});
    expect((await told(pawly, { timeoutMs: 1, execute }, 50)).text).toContain("outcome is unknown");
    expect(last().status).toBe("in_doubt");
  });

  it("gives the caller the real value, and keeps an image an image after an edit", async () => {
    const value = new Map([[1, 2]]);
    expect((await told(agent().pawly, { execute: () => value })).output).toBe(value);
    const image = { type: "image", image: "data:image/png;base64,AA==" };
    const { output } = await told(agent(editing({ amount: 1 })).pawly, { execute: () => image });
    expect(output).toEqual([{ type: "text", text: containing("A reviewer changed") }, image]);
  });

  it("runs a numbered call again when it comes in a later message of the run", async () => {
    const shop = newShop();
    const [guarded] = openai.guardTools(agent().pawly, [shopTool(shop, "safe_reply")], { runId: "chat" });
    for (const inputTokens of [100, 100, 250]) {
      const context = new RunContext();
      context.usage.inputTokens = inputTokens;
      await guarded.invoke(context, '{"amount":1}', { toolCall: { callId: "call_0" } });
    }
    expect(shop.runs).toHaveLength(2);
  });

  it("knows a numbered call by the id of the model's response, with no run", async () => {
    const shop = newShop();
    const [guarded] = openai.guardTools(agent().pawly, [shopTool(shop, "safe_reply")]);
    for (const last of "aab") {
      const toolCall = { id: `chatcmpl-Qx7Lm2VbN9pTz4KdR8s${last}`, callId: "call_0" };
      await guarded.invoke(new RunContext(), '{"amount":1}', { toolCall });
    }
    expect(shop.runs).toHaveLength(2);
  });

  it("asks nobody about arguments that the tool would refuse", async () => {
    const answer = vi.fn();
    expect((await told(agent(answer).pawly, {}, 13)).text).toContain("13 is not an amount we pay");
    expect(answer).not.toHaveBeenCalled();
  });

  it("refuses to pass on a tool that it can't guard", () => {
    expect(() => openai.guardTools(agent().pawly, [webSearchTool()])).toThrow(/not a function tool/);
  });
});

describe("the Claude Agent SDK's hook", () => {
  const ask = async (hooks, tool_name, session_id = "one") => {
    const input = { tool_name, tool_input: {}, tool_use_id: "call_0", session_id };
    return (await hooks.PreToolUse[0].hooks[0](input, "call_0", new AbortController())).hookSpecificOutput
      .permissionDecision;
  };

  it("leaves an ordinary pass to the application's own checks, and lets a call through once in each session", async () => {
    const { pawly, last } = agent();
    const hooks = guardHooks(pawly);
    expect([
      await ask(hooks, "safe_reply"),
      await ask(hooks, "safe_reply"),
      await ask(hooks, "safe_reply", "two"),
    ]).toEqual([undefined, "deny", undefined]);
    expect(last().status).toBe("released");
  });

  it("denies on any error, and when nobody could review", async () => {
    expect(
      await ask(
        guardHooks(agent().pawly, () => Promise.reject(new Error("No user"))),
        "safe_reply",
      ),
    ).toBe("deny");
    expect(await ask(guardHooks(localAgent().pawly), "issue_refund")).toBe("deny");
  });
});
