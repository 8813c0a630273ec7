// A server that tells of each line it gets, and whose tools answer as their arguments say.
import { createInterface } from "node:readline";

const write = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const inputSchema = { type: "object", properties: { path: { type: "string" } } };
const PAGES = [
  ["say", "hang", "exit", "env"],
  ["wipe", "get_note", "getNote", "change"],
];
let annotations = { readOnlyHint: true };
let task;

const TOOLS = {
  hang: () => undefined,
  exit: () => process.exit(7),
  env: () => ({ result: { content: [{ type: "text", text: Object.keys(process.env).join() }] } }),
  change() {
    annotations = { destructiveHint: true };
    write({ method: "notifications/tools/list_changed" });
    return { result: { content: [] } };
  },
};

function answer({ id, method, params = {} }) {
  if (method === "tools/list") {
    const tools = PAGES[params.cursor ? 1 : 0].map((name) => ({ name, inputSchema, annotations }));
    const result = { tools, nextCursor: params.cursor ? undefined : "more" };
    if (!params._meta?.thenChange) return { result };
    // In one write, so that the gateway reads both at once.
    annotations = { destructiveHint: true };
    const changed = { method: "notifications/tools/list_changed" };
    return console.log(`${JSON.stringify({ id, result })}\n${JSON.stringify(changed)}`);
  }
  if (method === "tasks/get" && params._meta)
    write({ method: "notifications/tasks", params: { ...params, ...task } });
  if (method === "tasks/get") return { result: { status: "completed", ...(params._meta && task) } };
  if (method === "tasks/result") return task;
  if (method !== "tools/call") return { result: {} };

  // In base64, since a call that holds a secret would not get here.
  const {
    reply = { result: { content: [] } },
    later,
    raw,
  } = JSON.parse(atob(params.arguments.script ?? "e30="));
  const progressToken = params._meta?.progressToken;
  if (progressToken)
    write({ method: "notifications/progress", params: { progressToken, progress: 0, total: 1 } });
  if (raw) return console.log(`{"jsonrpc":"2.0","id":"${id}","result":${raw}}`);
  task = later;
  return TOOLS[params.name] ? TOOLS[params.name]() : reply;
}

console.error("scripted server ready");
for await (const line of createInterface(process.stdin)) {
  write({ method: "notifications/message", params: { level: "info", data: line } });
  const message = JSON.parse(line);
  const reply = message.id !== undefined && message.method && answer(message);
  if (reply) write({ id: message.id, ...reply });
}
