// A rejection answers a model that insists. A user who asks again in a new message gets a new review.
import { Annotation, MemorySaver, START, StateGraph } from "@langchain/langgraph";
import { run, RunContext, setTraceProcessors, setTracingDisabled } from "@openai/agents";
import { generateText, tool } from "ai";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import * as ai from "@/sdk/src/adapters/ai.ts";
import * as langchain from "@/sdk/src/adapters/langchain.ts";
import * as langgraph from "@/sdk/src/adapters/langgraph.ts";
import * as openai from "@/sdk/src/adapters/openai-agents.ts";
import { claudeCode } from "@/sdk/tests/cli/hook-support.ts";
import { cloudAgent } from "../support/agent.ts";
import { useConsole } from "../support/console.ts";
import { runAi, scriptedModel } from "../support/frameworks/ai.ts";
import { runClaude } from "../support/frameworks/claude-agent.ts";
import {
  ASK,
  middlewareAgent,
  runTools,
  shopTools,
  toldIn,
  toolGraph,
} from "../support/frameworks/langchain.ts";
import { runOpenAI, scriptedAgent, shopTool } from "../support/frameworks/openai-agents.ts";
import { call, newShop, pawprint, SHAPE } from "../support/frameworks/shop.ts";

const world = useConsole();
const newPawly = () => cloudAgent(world.project, { pawprint }).pawly;
const containing = (text) => expect.stringContaining(text);
const pendingId = () =>
  vi.waitFor(async () => (await world.project.reviews())[0].action_id, { timeout: 20_000 });
const refund = (id?: string) => [call("issue_refund", 40, id)];

test.each([
  ["Vercel AI", runAi],
  ["OpenAI Agents", runOpenAI],
  ["LangChain", runTools(langchain)],
  ["Claude Agent SDK", runClaude],
])("%s: a new message in the same run opens a new review", async (_, runAgent) => {
  const [pawly, shop, options] = [newPawly(), newShop(), { runId: "chat" }];
  const first = runAgent({ pawly, shop, options, script: [refund(), refund()] });
  await world.project.reject(await pendingId(), "Not yet");
  expect(await first).toEqual([containing("Not yet"), containing("Not yet")]);

  const second = runAgent({ pawly, shop, options, script: [refund()] });
  await world.project.approve(await pendingId());
  expect(await second).toEqual([containing("did issue_refund 4000")]);
  expect(await world.project.search()).toHaveLength(2);
});

test("OpenAI Agents: so does a new run with the same RunContext", async () => {
  const tools = openai.guardTools(newPawly(), [shopTool(newShop(), "issue_refund")], { runId: "chat" });
  const context = new RunContext();
  // Tracing is on by default. With no processor, nothing is sent.
  setTraceProcessors([]);
  setTracingDisabled(false);
  onTestFinished(() => setTracingDisabled(true));
  for (const note of ["Not yet", "No"]) {
    const running = run(scriptedAgent(tools, [refund(), refund()]), "Help", { context });
    await world.project.reject(await pendingId(), note);
    await running;
  }
  expect(await world.project.search()).toHaveLength(2);
});

describe.each([
  ["random", undefined],
  ["numbered", "call_0"],
])("with %s ids", (_, id) => {
  test("Vercel AI: each step may be in another process, and the history may keep only text", async () => {
    const issue_refund = tool({ inputSchema: z.object(SHAPE), execute: () => "paid" });
    const step = async (messages) => {
      const tools = ai.guardTools(newPawly(), { issue_refund }, { runId: "chat" });
      const { response } = await generateText({ model: scriptedModel([refund(id)]), tools, messages });
      return JSON.parse(JSON.stringify([...messages, ...response.messages]));
    };
    const first = step(structuredClone(ASK.messages));
    await world.project.reject(await pendingId(), "Not yet");
    expect(JSON.stringify((await step(await first)).at(-1))).toContain("Not yet");

    const second = step([...ASK.messages, { role: "assistant", content: "Not yet" }, { ...ASK.messages[0] }]);
    await world.project.approve(await pendingId());
    expect(JSON.stringify((await second).at(-1))).toContain("paid");
  });

  describe.each([
    ["a ToolNode", (pawly, tools, ...rest) => toolGraph(langgraph.guardTools(pawly, tools), ...rest)],
    ["createAgent", (pawly, ...rest) => middlewareAgent(langgraph.guardMiddleware(pawly), ...rest)],
  ])("LangGraph, in %s", (name, build) => {
    // A ToolNode skips a call whose id has been answered before.
    const again = () => refund(name === "a ToolNode" ? undefined : id);

    function thread(script) {
      const [shop, saver] = [newShop(), new MemorySaver()];
      const graph = () => build(newPawly(), shopTools(shop), script, saver);
      const send = (input, more = {}) =>
        graph().invoke(input, { configurable: { thread_id: "chat", ...more } });
      return { shop, saver, send };
    }

    test("a new message opens a new review, and no replay runs either call again", async () => {
      const { shop, saver, send } = thread([refund(id), again(), [], again()]);
      const latest = async () =>
        (await saver.getTuple({ configurable: { thread_id: "chat" } })).config.configurable;
      await send(ASK);
      const rejected = await latest();
      await world.project.reject(await pendingId(), "Not yet");
      expect(toldIn(await send(null))).toEqual([containing("Not yet"), containing("Not yet")]);

      expect((await send(ASK)).__interrupt__).toHaveLength(1);
      const approved = await latest();
      await world.project.approve(await pendingId());
      expect(toldIn(await send(null)).at(-1)).toContain("did issue_refund 4000");
      await send(null, approved);
      await send(null, rejected);
      expect(shop.runs).toEqual(["issue_refund 4000"]);
    });

    test("so does a new message in place of a resume", async () => {
      const { send } = thread([refund(id), refund(id)]);
      await send(ASK);
      await world.project.reject(await pendingId(), "Not yet");
      expect((await send(ASK)).__interrupt__).toHaveLength(1);
      expect(await world.project.reviews()).toHaveLength(1);
    });
  });
});

test("LangGraph: a transition is reviewed again in a new invocation, but not in a cycle", async () => {
  const State = Annotation.Root({ draft: Annotation(), tries: Annotation() });
  const refused = vi.fn(() => ({}));
  const transition = { capability: "issue_refund", fields: ["draft"], otherwise: refused };
  const graph = new StateGraph(State)
    .addNode(
      "pay",
      langgraph.guardTransition(newPawly(), () => ({}), transition),
    )
    .addNode("count", ({ tries }) => ({ tries: tries + 1 }))
    .addEdge(START, "pay")
    .addEdge("pay", "count")
    .addConditionalEdges("count", ({ tries }) => (tries < 3 ? "pay" : "__end__"))
    .compile({ checkpointer: new MemorySaver() });
  const send = (input) => graph.invoke(input, { configurable: { thread_id: "chat" } });
  await send({ draft: "a", tries: 0 });
  await world.project.reject(await pendingId());
  await send(null);
  expect(refused).toHaveBeenCalledTimes(3);
  expect((await send({ draft: "a", tries: 0 })).__interrupt__).toHaveLength(1);
});

test("the hook: a rejection holds for the prompt that last asked, and the next prompt opens a new review", async () => {
  const { hook } = claudeCode(
    undefined,
    {},
    { PAWLY_API_KEY: world.project.apiKey, PAWLY_API_URL: world.project.url },
  );
  const push = (prompt_id, options) => hook("Bash", { command: "git push -f" }, options, { prompt_id });
  for (const prompt of ["one", "two"]) expect((await push(prompt, "--deadline 4")).answer).toBe("deny");
  await world.project.reject(await pendingId(), "Not yet");
  expect(await push("two", "")).toMatchObject({ answer: "deny", reason: containing("Not yet") });

  const again = push("three", "");
  await world.project.approve(await pendingId());
  expect((await again).answer).toBe("allow");
  expect(await world.project.search()).toHaveLength(2);
});
