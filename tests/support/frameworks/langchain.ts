import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage } from "@langchain/core/messages";
import { tool } from "@langchain/core/tools";
import { MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { createAgent } from "langchain";
import { z } from "zod";
import { SHAPE, TOOL_NAMES } from "./shop.ts";

/** It goes by the conversation so far, so a new one can take over after a restart. */
export class ScriptedModel extends BaseChatModel {
  constructor(readonly script) {
    super({});
  }
  _llmType() {
    return "scripted";
  }
  bindTools = () => this;
  async _generate(messages) {
    const calls = this.script[messages.filter(({ type }) => type === "ai").length] ?? [];
    return {
      generations: [
        { text: "", message: new AIMessage({ content: "", tool_calls: structuredClone(calls) }) },
      ],
    };
  }
}

export const ASK = { messages: [{ role: "user", content: "Help" }] };
export const toldIn = ({ messages }) =>
  messages.filter(({ type }) => type === "tool").map(({ text }) => text);
export const shopTools = (shop) =>
  TOOL_NAMES.map((name) => tool(shop.execute(name), { name, description: name, schema: z.object(SHAPE) }));

export function toolGraph(tools, script, checkpointer = new MemorySaver()) {
  const model = new ScriptedModel(script);
  return new StateGraph(MessagesAnnotation)
    .addNode("model", async ({ messages }) => ({ messages: [await model.invoke(messages)] }))
    .addNode("tools", new ToolNode(tools))
    .addEdge(START, "model")
    .addConditionalEdges("model", toolsCondition)
    .addEdge("tools", "model")
    .compile({ checkpointer });
}

export function middlewareAgent(middleware, tools, script, checkpointer = new MemorySaver()) {
  return createAgent({ model: new ScriptedModel(script), tools, middleware: [middleware], checkpointer });
}

/** Resumes as often as it is interrupted, whether or not anyone has answered. */
async function finish(graph, signal) {
  const config = { signal, configurable: { thread_id: crypto.randomUUID() } };
  let state = await graph.invoke(ASK, config);
  while (state.__interrupt__) state = await graph.invoke(null, config);
  return toldIn(state);
}

export const runTools =
  ({ guardTools }) =>
  ({ pawly, shop, script, options, signal }) =>
    finish(toolGraph(guardTools(pawly, shopTools(shop), options), script), signal);

export const runMiddleware =
  ({ guardMiddleware }) =>
  ({ pawly, shop, script, options, signal }) =>
    finish(middlewareAgent(guardMiddleware(pawly, options), shopTools(shop), script), signal);
