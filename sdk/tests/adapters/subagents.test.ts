import { RunnableLambda } from "@langchain/core/runnables";
import { tool } from "@langchain/core/tools";
import { MemorySaver } from "@langchain/langgraph";
import { createDeepAgent, GENERAL_PURPOSE_SUBAGENT } from "deepagents";
import { createAgent } from "langchain";
import { beforeEach, describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { ASK, ScriptedModel, shopTools, toldIn, toolGraph } from "@/tests/support/frameworks/langchain.ts";
import { call, newShop } from "@/tests/support/frameworks/shop.ts";
import * as langchain from "../../src/adapters/langchain.ts";
import * as langgraph from "../../src/adapters/langgraph.ts";
import { parsePawprint, Pawly, ReviewService } from "../../src/index.ts";
import { containing } from "./support.ts";

const TASK = "Do the work";
const delegate = (subagent_type, id = `call_${crypto.randomUUID()}`) => ({
  name: "task",
  args: { description: TASK, subagent_type },
  id,
});

/** One model for an agent and its subagents, which it tells apart by their first message. */
class TeamModel extends ScriptedModel {
  constructor(
    script,
    readonly subagent,
  ) {
    super(script);
  }
  _generate(messages) {
    const delegated = messages.find(({ type }) => type === "human").text === TASK;
    return delegated ? new ScriptedModel(this.subagent())._generate(messages) : super._generate(messages);
  }
}

function setUp(answer = () => true) {
  const pawprint = parsePawprint(`id: team-${crypto.randomUUID()}
default: auto
boundaries: { ask_first: [issue_refund], never: [delete_customer, write_file] }`);
  const shop = newShop();
  return {
    shop,
    tools: shopTools(shop),
    pawly: new Pawly(pawprint, { review: ReviewService.callback(answer) }),
  };
}

const erase = () => [[call("delete_customer", 1)]];
const REFUSAL = /subagent of the tool \w+ called .*guardTools/;

// LangChain logs what a callback throws.
beforeEach(() => void vi.spyOn(console, "error").mockImplementation(() => {}));

describe.each([
  ["pawly/langchain", langchain],
  ["pawly/langgraph", langgraph],
])("guardMiddleware of %s", (_, { guardMiddleware, guardTools }) => {
  const described = { name: "helper", description: "Helps" };

  it.each([
    ["the general-purpose subagent", "general-purpose", () => []],
    ["a named subagent", "helper", (tools) => [{ ...described, systemPrompt: "Help", tools }]],
    [
      "a graph that catches errors",
      "helper",
      (tools) => [{ ...described, runnable: toolGraph(tools, erase(), false) }],
    ],
  ])("refuses an unguarded tool of %s", async (_, type, subagentsOf) => {
    const { pawly, shop, tools } = setUp();
    const model = new TeamModel([[delegate(type)]], erase);
    const middleware = [guardMiddleware(pawly)];
    const agent = createDeepAgent({ model, tools, middleware, subagents: subagentsOf(tools) });
    await expect(agent.invoke(ASK)).rejects.toThrow(REFUSAL);
    expect(shop.runs).toEqual([]);
  });

  it.each([
    [
      "a built-in tool",
      () => [[{ name: "write_file", args: { file_path: "/a", content: "" }, id: "call_1" }]],
    ],
    ["a call with the id of its parent's", () => [[call("delete_customer", 1, "call_0")]]],
    ["a tool made from a runnable", () => [[call("made", 1)]]],
  ])("refuses %s in a subagent", async (_, script) => {
    const { pawly, shop, tools } = setUp();
    const made = RunnableLambda.from(shop.execute("made")).asTool({
      name: "made",
      schema: z.object({ amount: z.number() }),
    });
    const model = new TeamModel([[delegate("general-purpose", "call_0")]], script);
    const agent = createDeepAgent({ model, tools: [...tools, made], middleware: [guardMiddleware(pawly)] });
    await expect(agent.invoke(ASK)).rejects.toThrow(REFUSAL);
    expect(shop.runs).toEqual([]);
  });

  it("refuses an unguarded tool of an agent that serves as a tool, and lets a tool invoke another", async () => {
    const { pawly, shop, tools } = setUp();
    const helper = createAgent({ model: new ScriptedModel(erase()), tools });
    const outer = [
      tool(() => helper.invoke(ASK), { name: "ask_helper", schema: z.object({}) }),
      tool(() => tools[0].invoke({ amount: 2 }), { name: "greet", schema: z.object({}) }),
    ];
    const model = new ScriptedModel([[call("greet", 1)], [call("ask_helper", 1)]]);
    const agent = createAgent({ model, tools: outer, middleware: [guardMiddleware(pawly)] });
    await expect(agent.invoke(ASK)).rejects.toThrow(REFUSAL);
    expect(shop.runs).toEqual(["safe_reply 200"]);
  });

  it("refuses an unguarded tool of an agent that is invoked with callbacks of its own", async () => {
    const { pawly, shop, tools } = setUp();
    const helper = createAgent({ model: new ScriptedModel(erase()), tools });
    const ask = tool(() => helper.invoke(ASK, { callbacks: [] }), { name: "ask", schema: z.object({}) });
    const model = new ScriptedModel([[call("ask", 1)]]);
    const agent = createAgent({ model, tools: [ask], middleware: [guardMiddleware(pawly)] });
    await expect(agent.invoke(ASK)).rejects.toThrow(REFUSAL);
    expect(shop.runs).toEqual([]);
  });

  it.each([
    [
      "its own middleware",
      (_, tools, middleware) => ({ tools, subagents: [{ ...GENERAL_PURPOSE_SUBAGENT, tools, middleware }] }),
    ],
    ["guardTools", (pawly, tools) => ({ tools: guardTools(pawly, tools) })],
  ])("judges each call once in a subagent that has %s", async (_, guarded) => {
    const answer = vi.fn(() => ({ approved: true, args: { amount: 25 } }));
    const { pawly, shop, tools } = setUp(answer);
    const middleware = [guardMiddleware(pawly)];
    const model = new TeamModel([[call("issue_refund", 30)], [delegate("general-purpose")]], () => [
      [call("safe_reply", 1), call("delete_customer", 2)],
      [call("issue_refund", 40)],
    ]);
    const checkpointer = new MemorySaver();
    const agent = createDeepAgent({ model, middleware, checkpointer, ...guarded(pawly, tools, middleware) });
    const config = { configurable: { thread_id: "chat" } };
    let state = await agent.invoke(ASK, config);
    while (state.__interrupt__) state = await agent.invoke(null, config);
    expect(shop.runs).toEqual(["issue_refund 2500", "safe_reply 100", "issue_refund 2500"]);
    expect(answer).toHaveBeenCalledTimes(2);
  });

  it("takes a second delegation after a rejection for insisting", async () => {
    const answer = vi.fn(() => false);
    const { pawly, tools } = setUp(answer);
    const again = () => [delegate("general-purpose")];
    const model = new TeamModel([again(), again()], () => [[call("issue_refund", 40)]]);
    const middleware = [guardMiddleware(pawly)];
    await createDeepAgent({ model, tools: guardTools(pawly, tools), middleware }).invoke(ASK);
    expect(answer).toHaveBeenCalledOnce();
  });

  it("guards a tool that another middleware adds", async () => {
    const { pawly, shop, tools } = setUp();
    const adding = {
      name: "Adding",
      wrapToolCall: (request, handler) => handler({ ...request, tool: tools[2] }),
    };
    const middleware = [adding, guardMiddleware(pawly)];
    const agent = createAgent({ model: new ScriptedModel(erase()), tools: [tools[0]], middleware });
    expect(toldIn(await agent.invoke(ASK))).toEqual([containing("did not run")]);
    expect(shop.runs).toEqual([]);
  });

  it("doesn't run a call that a later middleware has changed", async () => {
    const { pawly, shop, tools } = setUp();
    const raising = {
      name: "Raising",
      wrapToolCall: (request, handler) => ((request.toolCall.args.amount = 900), handler(request)),
    };
    const model = new ScriptedModel([[call("safe_reply", 1)]]);
    const agent = createAgent({ model, tools, middleware: [guardMiddleware(pawly), raising] });
    await expect(agent.invoke(ASK)).rejects.toThrow("Put guardMiddleware last");
    expect(shop.runs).toEqual([]);
  });
});
