// What is particular to each framework, under local policy. tests/integration/adapters.test.ts has the reviews.
import { AIMessage, ToolMessage } from "@langchain/core/messages";
import { DynamicStructuredTool, tool as langchainTool } from "@langchain/core/tools";
import { Annotation, Command, END, interrupt, MemorySaver, START, StateGraph } from "@langchain/langgraph";
import { run, RunContext, webSearchTool } from "@openai/agents";
import { generateText, stepCountIs, streamText, tool } from "ai";
import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { runAi, scriptedModel, toldTo } from "@/tests/support/frameworks/ai.ts";
import {
  ASK,
  runMiddleware,
  runTools,
  shopTools,
  toldIn,
  toolGraph,
} from "@/tests/support/frameworks/langchain.ts";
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
import * as langgraph from "../../src/adapters/langgraph.ts";
import * as openai from "../../src/adapters/openai-agents.ts";
import { AuditService, BlockedError, ReviewService } from "../../src/index.ts";
import { eventsIn, localAgent, scratchPath } from "../runtime/support.ts";

const containing = (text) => expect.stringContaining(text);
const THREAD = { configurable: { thread_id: "chat" } };

function agent(answer = () => true) {
  const path = scratchPath("audit.jsonl");
  const { pawly } = localAgent({ review: ReviewService.callback(answer), audit: AuditService.local(path) });
  return { pawly, events: () => eventsIn(path), last: () => eventsIn(path).at(-1) };
}
const editing = (args) => () => ({ approved: true, args });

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

  it("runs a numbered call once when the history with its approval is sent again, with no run", async () => {
    const execute = vi.fn(() => "sent");
    const safe_reply = tool({ inputSchema: z.object({}), needsApproval: true, execute });
    const tools = ai.guardTools(agent().pawly, { safe_reply });
    for (const conversations of [1, 2]) {
      const model = scriptedModel([[call("safe_reply", 1, "call_0")]]);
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
      expect(execute).toHaveBeenCalledTimes(conversations);
    }
  });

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

describe("LangChain", () => {
  const guarded = (pawly, run, fields) =>
    langchain.guardTools(pawly, [langchainTool(run, { name: "issue_refund", ...fields })])[0];
  const schema = z.object({ amount: z.number() });
  const ASKED = { ...call("issue_refund", 40), type: "tool_call" };

  it("keeps a tool's class, and answers a direct caller with the real value or a BlockedError", async () => {
    const value = new Map();
    const refund = guarded(agent(({ args }) => args.amount < 50).pawly, () => value, { schema });
    expect(refund).toBeInstanceOf(DynamicStructuredTool);
    expect(await refund.invoke({ amount: 40 })).toBe(value);
    for (const start of [refund.invoke, refund.call, (input) => refund.batch([input])])
      await expect(start({ amount: 60 })).rejects.toThrow(BlockedError);
  });

  it("keeps a named secret out of the record, though a message holds its result as text", async () => {
    const { pawly, last } = agent();
    await guarded(pawly, () => ({ password: "hunter-two" }), { schema }).invoke(ASKED);
    expect(last().data.outcome.result).toBe('{"password":"[secret:password]"}');
  });

  it("guards a tool that takes text", async () => {
    expect(await guarded(agent(editing({ input: "B" })).pawly, (text) => text).invoke("A")).toBe("B");
  });

  it("checks an edit against a JSON Schema", async () => {
    const schema = { type: "object", properties: { amount: { type: "number", minimum: 0 } } };
    const message = await guarded(agent(editing({ amount: -1 })).pawly, vi.fn(), { schema }).invoke(ASKED);
    expect(message).toMatchObject({ status: "error", content: containing("does not fit the tool's schema") });
  });

  it("keeps an artifact, and waits for a stream's end", async () => {
    const { pawly, last } = agent();
    const artifact = new Map();
    async function* refund() {
      yield "working";
      return ["done", artifact];
    }
    const message = await guarded(pawly, refund, { schema, responseFormat: "content_and_artifact" }).invoke(
      ASKED,
    );
    expect(message.artifact).toBe(artifact);
    expect(last().data.outcome.result).toBe("done");
  });

  it("leaves a tool that is aborted as it runs in doubt", async () => {
    const [{ pawly, last }, stop] = [agent(), new AbortController()];
    await guarded(pawly, () => stop.abort(), { schema }).invoke(ASKED, { signal: stop.signal });
    expect(last().status).toBe("in_doubt");
  });

  it("runs each call whose id is missing, or comes again in a later step", async () => {
    const shop = newShop();
    const [refund] = langchain.guardTools(agent().pawly, shopTools(shop));
    const asked = { ...call("safe_reply", 1, "call_0"), type: "tool_call" };
    const asking = () => new AIMessage({ content: "", tool_calls: [asked] });
    const first = asking();
    const answer = await refund.invoke(asked, { ...THREAD, state: [first] });
    await refund.invoke(asked, { ...THREAD, state: [first] });
    expect(shop.runs).toHaveLength(1);
    await refund.invoke(asked, { ...THREAD, state: [first, answer, asking()] });
    for (let time = 0; time < 2; time++) await refund.invoke({ ...asked, id: undefined });
    expect(shop.runs).toHaveLength(4);
  });
});

describe("LangGraph", () => {
  const schema = z.object({ amount: z.number() });

  it("lets a tool's own interrupt through, and runs the tool again with the answer", async () => {
    const asking = langchainTool(() => `heard ${interrupt("Which?")}`, { name: "safe_reply", schema });
    const graph = toolGraph(langgraph.guardTools(agent().pawly, [asking]), [[call("safe_reply", 1)]]);
    expect((await graph.invoke(ASK, THREAD)).__interrupt__).toMatchObject([{ value: "Which?" }]);
    expect(toldIn(await graph.invoke(new Command({ resume: "this" }), THREAD))).toEqual(["heard this"]);
  });

  it("keeps the Command of a finished sibling", async () => {
    const reply = vi.fn(
      (_args, { toolCall }) => new Command({ update: { messages: [new ToolMessage("sent", toolCall.id)] } }),
    );
    const tools = [langchainTool(reply, { name: "safe_reply", schema }), shopTools(newShop())[1]];
    let approve;
    const { pawly } = agent(() => new Promise((resolve) => (approve = resolve)));
    const graph = toolGraph(langgraph.guardTools(pawly, tools), [
      [call("safe_reply", 1), call("issue_refund", 40)],
    ]);
    expect((await graph.invoke(ASK, THREAD)).__interrupt__).toHaveLength(1);
    await new Promise((resolve) => setImmediate(resolve, approve(true)));
    expect(toldIn(await graph.invoke(null, THREAD))).toEqual([containing("sent"), "did issue_refund 4000"]);
    expect(reply).toHaveBeenCalledOnce();
  });

  it("waits in place with no checkpointer", async () => {
    const { pawly } = agent(() => new Promise((resolve) => setTimeout(resolve, 20, true)));
    const graph = toolGraph(
      langgraph.guardTools(pawly, shopTools(newShop())),
      [[call("issue_refund", 40)]],
      false,
    );
    expect(toldIn(await graph.invoke(ASK))).toEqual(["did issue_refund 4000"]);
  });

  describe("a transition", () => {
    function graphWith(pawly, capability, otherwise) {
      const node = vi.fn(({ amount, day }) => ({ log: `${amount} in ${day.getUTCFullYear()}` }));
      const guarded = langgraph.guardTransition(pawly, node, {
        capability,
        fields: ["amount", "day"],
        otherwise,
      });
      const graph = new StateGraph(
        Annotation.Root({ amount: Annotation(), day: Annotation(), log: Annotation() }),
      )
        .addNode("pay", guarded)
        .addEdge(START, "pay")
        .addEdge("pay", END)
        .compile({ checkpointer: new MemorySaver() });
      return { graph, node };
    }

    it("interrupts for its review, and enters the node with the edit", async () => {
      let answer;
      const { graph, node } = graphWith(
        agent(() => new Promise((resolve) => (answer = resolve))).pawly,
        "issue_refund",
      );
      node.mockImplementation(({ amount }) => ({ log: `paid ${amount}` }));
      expect((await graph.invoke({ amount: 40 }, THREAD)).__interrupt__).toHaveLength(1);
      expect(node).not.toHaveBeenCalled();
      await new Promise((resolve) => setImmediate(resolve, answer({ approved: true, args: { amount: 25 } })));
      expect((await graph.invoke(null, THREAD)).log).toBe("paid 25");
    });

    it("runs on each entry, with the state's own values", async () => {
      const { graph, node } = graphWith(agent().pawly, "safe_reply");
      for (let time = 0; time < 2; time++)
        expect((await graph.invoke({ amount: 1, day: new Date(0) }, THREAD)).log).toBe("1 in 1970");
      expect(node).toHaveBeenCalledTimes(2);
    });

    it("takes the other way when refused, or else throws", async () => {
      const { pawly } = agent();
      const otherwise = ({ status }) => ({ log: status });
      expect(
        (await graphWith(pawly, "delete_customer", otherwise).graph.invoke({ amount: 1 }, THREAD)).log,
      ).toBe("blocked");
      await expect(graphWith(pawly, "delete_customer").graph.invoke({ amount: 1 }, THREAD)).rejects.toThrow(
        BlockedError,
      );
    });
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
