import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { createSdkMcpServer, query, tool } from "@anthropic-ai/claude-agent-sdk";
import { onTestFinished } from "vitest";
import { guardHooks } from "@/sdk/src/adapters/claude-agent.ts";
import { scratchFolder } from "../storage.ts";
import { SHAPE, TOOL_NAMES } from "./shop.ts";

export const PREFIX = "mcp__shop__";

/** Stands in for the Messages API, and as a proxy turns away whatever else the program might send. */
async function scriptedApi(script) {
  const steps = [...script];
  const api = { url: "", messages: [] };
  const server = createServer(async (request, response) => {
    if (!/^\/v1\/messages(\?|$)/.test(request.url)) return response.writeHead(404).end();
    const { messages, tools, model } = await json(request);
    const calls = (tools?.length && ((api.messages = messages), steps.shift())) || [];
    const send = (type, fields) =>
      response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
    const usage = { input_tokens: 1, output_tokens: 1 };
    response.writeHead(200, { "content-type": "text/event-stream" });
    send("message_start", {
      message: {
        id: `msg_${crypto.randomUUID()}`,
        type: "message",
        role: "assistant",
        model,
        content: [],
        usage,
      },
    });
    const blocks = calls.map(({ name, args, id }) => [
      { type: "tool_use", id, name: PREFIX + name, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(args) },
    ]);
    if (blocks.length === 0)
      blocks.push([
        { type: "text", text: "" },
        { type: "text_delta", text: "Done" },
      ]);
    blocks.forEach(([content_block, delta], index) => {
      send("content_block_start", { index, content_block });
      send("content_block_delta", { index, delta });
      send("content_block_stop", { index });
    });
    send("message_delta", { delta: { stop_reason: calls.length > 0 ? "tool_use" : "end_turn" }, usage });
    send("message_stop", {});
    response.end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  api.url = `http://127.0.0.1:${server.address().port}`;
  return api;
}

/** Runs the SDK's real program, with none of its own tools. The shop's are pre-approved, so only Pawly stops them. */
export async function runClaude({ pawly, shop, script, options, signal }) {
  const api = await scriptedApi(script);
  const home = scratchFolder();
  const abortController = new AbortController();
  signal?.addEventListener("abort", () => abortController.abort());
  const tools = TOOL_NAMES.map((name) =>
    tool(
      name,
      name,
      SHAPE,
      async (args) => ({ content: [{ type: "text", text: await shop.execute(name)(args) }] }),
      {
        // Only such tools are called in parallel.
        annotations: { readOnlyHint: true },
      },
    ),
  );
  const env = {
    HOME: home,
    TMPDIR: home,
    ANTHROPIC_BASE_URL: api.url,
    ANTHROPIC_API_KEY: "unused",
    HTTPS_PROXY: api.url,
    NO_PROXY: "127.0.0.1",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_TELEMETRY: "1",
  };
  const conversation = query({
    prompt: "Help",
    options: {
      hooks: guardHooks(pawly, options),
      mcpServers: { shop: createSdkMcpServer({ name: "shop", tools }) },
      allowedTools: TOOL_NAMES.map((name) => PREFIX + name),
      permissionMode: "default",
      tools: [],
      settingSources: [],
      persistSession: false,
      cwd: home,
      env,
      abortController,
    },
  });
  for await (const message of conversation) if (message.is_error) throw new Error(JSON.stringify(message));
  const blocks = api.messages.flatMap(({ content }) =>
    typeof content === "string" ? { text: content } : content,
  );
  return script.flat().map(({ id }) =>
    blocks
      .filter((block) => block.tool_use_id === id || block.text?.includes(id))
      .flatMap((block) => block.content ?? block)
      .map((part) => part.text ?? part)
      .join("\n"),
  );
}
