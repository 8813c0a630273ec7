import { AIMessage, ToolMessage } from "@langchain/core/messages";
import { DynamicStructuredTool, tool as langchainTool } from "@langchain/core/tools";
import { Annotation, Command, END, interrupt, MemorySaver, START, StateGraph } from "@langchain/langgraph";
import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { ASK, shopTools, toldIn, toolGraph } from "@/tests/support/frameworks/langchain.ts";
import { call, newShop } from "@/tests/support/frameworks/shop.ts";
import * as langchain from "../../src/adapters/langchain.ts";
import * as langgraph from "../../src/adapters/langgraph.ts";
import { BlockedError } from "../../src/index.ts";
import { agent, containing, editing } from "./support.ts";

const THREAD = { configurable: { thread_id: "chat" } };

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
