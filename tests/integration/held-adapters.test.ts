// An approved call that can't start yet is held. No adapter calls it refused, and a repeat goes on with it.
import { once } from "node:events";
import { createServer } from "node:http";
import { Annotation, MemorySaver, START, StateGraph } from "@langchain/langgraph";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import * as langchain from "@/sdk/src/adapters/langchain.ts";
import * as langgraph from "@/sdk/src/adapters/langgraph.ts";
import { guardLoop } from "@/sdk/src/adapters/loop.ts";
import { guardWorker } from "@/sdk/src/adapters/worker.ts";
import { executeAnthropicToolUse } from "@/sdk/src/agentwall/index.ts";
import { PolicyService } from "@/sdk/src/index.ts";
import { wallIn } from "@/sdk/tests/agentwall/support.ts";
import { claudeCode, PAWLY } from "@/sdk/tests/cli/hook-support.ts";
import { cloudAgent } from "../support/agent.ts";
import { useConsole } from "../support/console.ts";
import { runAi } from "../support/frameworks/ai.ts";
import { runClaude } from "../support/frameworks/claude-agent.ts";
import { runMiddleware, runTools } from "../support/frameworks/langchain.ts";
import { runOpenAI } from "../support/frameworks/openai-agents.ts";
import { call, newShop, pawprint } from "../support/frameworks/shop.ts";
import { faultyProxy } from "../support/proxy.ts";

const world = useConsole();
const newPawly = () => cloudAgent(world.project, { pawprint }).pawly;
const pendingId = () =>
  vi.waitFor(async () => (await world.project.reviews())[0].action_id, { timeout: 20_000 });
const pause = (paused) => world.project.api.ok("PUT", `${world.project.path}/pauses`, { paused });
const ON_HOLD = expect.stringMatching(/^(?!.*did not run).*has not started.*may still run.*same call/s);

/** Facts that fail once, at the first claim after the approval. */
function approvalThatIsHeld() {
  let fails = false;
  const facts = () => {
    if (!fails) return {};
    fails = false;
    throw new Error("The order service is down");
  };
  const approve = async () => {
    const id = await pendingId();
    fails = true;
    await world.project.approve(id);
  };
  return { facts, approve };
}

describe.each([["chat"], [undefined]])("in the run %s", (runId) => {
  test.each([
    ["Vercel AI", runAi],
    ["OpenAI Agents", runOpenAI],
    ["LangChain", runMiddleware(langchain)],
    ["Claude Agent SDK", runClaude],
  ])("%s: the model's repeat runs the held action", async (_, runAgent) => {
    const [shop, { facts, approve }] = [newShop(), approvalThatIsHeld()];
    const script = [[call("issue_refund", 40)], [call("issue_refund", 40)]];
    const running = runAgent({ pawly: newPawly(), shop, script, options: { runId, facts } });
    await approve();
    expect(await running).toEqual([ON_HOLD, expect.stringContaining("did issue_refund 4000")]);
    expect(shop.runs).toHaveLength(1);
    expect(await world.project.search()).toHaveLength(1);
  });

  test("a replay of the held call, or of its repeat, runs nothing again", async () => {
    const [issue_refund, { facts, approve }] = [vi.fn(), approvalThatIsHeld()];
    const act = guardLoop(newPawly(), { issue_refund }, { runId, facts });
    const [first, repeat] = [call("issue_refund", 40), call("issue_refund", 40)];
    const held = act(first);
    await approve();
    expect(await held).toMatchObject({ status: "held", observation: ON_HOLD });
    const { actionId } = await held;
    for (const step of [repeat, first, repeat])
      expect(await act(step)).toMatchObject({ status: "completed", actionId });
    expect(issue_refund).toHaveBeenCalledOnce();
    expect((await act(call("issue_refund", 40), { waitMs: 0 })).status).toBe("needs_review");
  });
});

test("LangGraph: a tool's model is told, and its repeat runs the held action", async () => {
  const shop = newShop();
  const pawly = newPawly();
  const script = [[call("issue_refund", 40)], [call("issue_refund", 40)]];
  const { facts, approve } = approvalThatIsHeld();
  const running = runTools(langgraph)({ pawly, shop, script, options: { facts, waitMs: 60_000 } });
  await approve();
  expect(await running).toEqual([ON_HOLD, expect.stringContaining("did issue_refund 4000")]);
});

test("LangGraph: a held transition interrupts the graph again, and doesn't take the way of a refusal", async () => {
  const [node, otherwise] = [vi.fn(() => ({})), vi.fn(() => ({}))];
  const transition = { capability: "issue_refund", fields: ["draft"], otherwise };
  const graph = new StateGraph(Annotation.Root({ draft: Annotation() }))
    .addNode("pay", langgraph.guardTransition(newPawly(), node, transition))
    .addEdge(START, "pay")
    .compile({ checkpointer: new MemorySaver() });
  const send = (input) => graph.invoke(input, { configurable: { thread_id: "chat" } });
  await send({ draft: "a" });
  await world.project.approve(await pendingId());
  await pause(true);
  expect((await send(null)).__interrupt__).toMatchObject([{ value: { held: { code: "paused" } } }]);
  await pause(false);
  await send(null);
  expect([node.mock.calls.length, otherwise.mock.calls.length]).toEqual([1, 0]);
});

test("AgentWall: the error says that the call is held, and a repeat with a new id runs it", async () => {
  const { url: apiUrl, apiKey } = world.project;
  const { wall } = wallIn({ policy: PolicyService.cloud({ apiUrl, apiKey }) });
  const delete_city = vi.fn(() => "gone");
  const [first, repeat] = [1, 2].map(() => ({ id: crypto.randomUUID(), name: "delete_city", input: {} }));
  const send = (use) =>
    executeAnthropicToolUse(use, { delete_city }, wall, { waitMs: 0 }).catch((error) => error);
  await send(first);
  await world.project.approve(await pendingId());
  await pause(true);
  expect(await send(first)).toMatchObject({
    status: "held",
    message: expect.stringContaining("may still run"),
  });
  await pause(false);
  expect([await send(repeat), await send(first)]).toEqual(["gone", "gone"]);
  expect(delete_city).toHaveBeenCalledOnce();
});

test("a worker answers 409 for a held call, and runs it when it is sent again", async () => {
  const server = createServer(guardWorker(newPawly(), { issue_refund: () => "paid" }, { token: "sesame" }));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const post = async () => {
    const response = await fetch(`http://127.0.0.1:${server.address().port}`, {
      method: "POST",
      headers: { authorization: "Bearer sesame" },
      body: '{"action":"issue_refund"}',
    });
    return [response.status, await response.json()];
  };
  await post();
  await world.project.approve(await pendingId());
  await pause(true);
  expect(await post()).toMatchObject([409, { status: "held", error: { code: "paused", message: ON_HOLD } }]);
  await pause(false);
  expect(await post()).toEqual([200, "paid"]);
});

test("the hook: an approval whose claim is turned away is on hold, and the same call picks it up once", async () => {
  const proxy = await faultyProxy(world.project.url);
  const { hook } = claudeCode(
    undefined,
    {},
    { PAWLY_API_KEY: world.project.apiKey, PAWLY_API_URL: proxy.url },
  );
  const push = (options) => hook("Bash", { command: "git push -f" }, options);
  await push("--deadline 4");
  await world.project.approve(await pendingId());
  proxy.fault = (body) => (body.includes('"op":"claim"') ? "error" : undefined);
  expect((await push("--deadline 6")).reason).toMatch(/has not started.*may still run.*same call/s);
  proxy.fault = () => undefined;
  expect((await push("")).answer).toBe("allow");
  expect(await world.project.search()).toMatchObject([{ status: "released" }]);
});

test("the hook: one that is ended while it waits says that its review stays open", async () => {
  const { url, apiKey } = world.project;
  const { sh, event } = claudeCode(undefined, {}, { PAWLY_API_KEY: apiKey, PAWLY_API_URL: url });
  const command = `echo $$ > pid; exec ${PAWLY} hook claude-code --pawprint pawprint.yaml`;
  const waiting = sh(command, event("Bash", { command: "git push -f" }));
  await pendingId();
  await sh("kill $(cat pid)", "");
  expect(await waiting).toMatchObject({ status: 2, stderr: expect.stringContaining("may still run") });
});
