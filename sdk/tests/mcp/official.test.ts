import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { pathToFileURL } from "node:url";
import { text } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import * as types from "@modelcontextprotocol/sdk/types.js";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { createServer } from "@modelcontextprotocol/server-everything/dist/server/index.js";
import { expect, onTestFinished, test, vi } from "vitest";
import { folderWith } from "../skills/support.ts";
import { modernServer } from "./modern-server.mjs";
import { ALLOW_ALL, EVERYTHING, FILESYSTEM, gatewayWith, listen, MODERN, SECRET, textOf } from "./support.ts";

const FILES = `id: tools
boundaries:
  auto: ["read_*", "list_*", write_file]
  ask_first:
    - { capability: "*", when: "risk.paths.exists(p, p.guarded || !p.inside_project)", reason: Not ours }
  never:
    - move_file
    - { capability: list_directory, when: risk.level == "destructive" }
default: never
`;
const SLOW = { timeout: 20_000 };

test("the filesystem server: hidden, refused, asked, failed, masked and binary", async () => {
  // As base64, these bytes spell an AWS key.
  const picture = Buffer.from("+++/AKIAQ3EGT7ZP5KXW2MNB/+++", "base64");
  const { cwd, connect, endings, audit } = gatewayWith(
    FILES,
    {},
    { "key.txt": `key ${SECRET}`, "a.png": picture },
  );
  symlinkSync(folderWith(), join(cwd, "out"));
  const client = await connect(["--project", ".", ...FILESYSTEM]);
  const call = (name: string, args: object) => client.callTool({ name, arguments: { ...args } });

  const names = (await client.listTools()).tools.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(["write_file", "list_directory"]));
  expect(names.filter((name) => !/^(read|list|write)_/.test(name))).toEqual([]);

  await call("write_file", { path: "a.txt", content: "hello" });
  expect(textOf(await call("move_file", { source: "a.txt", destination: "b.txt" }))).toContain(
    "never allowed",
  );
  expect(readFileSync(join(cwd, "a.txt"), "utf8")).toBe("hello");
  for (const path of ["pawprint.yaml", "out/a.txt"])
    expect(textOf(await call("write_file", { path, content: "" }))).toMatch(
      /did not run.*Not ours.*PAWLY_API_KEY/,
    );
  expect(existsSync(join(cwd, "out/a.txt"))).toBe(false);

  const missing = await call("read_text_file", { path: "none.txt" });
  expect([missing.isError, textOf(missing)]).toEqual([true, expect.stringMatching(/^ENOENT/)]);
  const key = await call("read_text_file", { path: "key.txt" });
  expect(key.structuredContent).toEqual({
    content: expect.stringMatching(/^key \[secret:/),
    pawly_notice: expect.stringContaining("masked"),
  });
  expect(JSON.stringify(key) + audit()).not.toContain(SECRET);
  const image = { type: "image", mimeType: "image/png", data: picture.toString("base64") };
  expect(await call("read_media_file", { path: "a.png" })).toEqual({
    content: [image],
    structuredContent: { content: [image] },
  });
  expect(endings()).toEqual([
    "write_file completed",
    "move_file blocked",
    "write_file cancelled",
    "write_file cancelled",
    "read_text_file failed",
    "read_text_file completed",
    "read_media_file completed",
  ]);
});

async function everythingOverHttp() {
  const { server, cleanup } = createServer();
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID });
  await server.connect(transport);
  onTestFinished(() => cleanup(transport.sessionId));
  const { url } = await listen((request, response) => {
    if (request.headers.authorization !== "Bearer opensesame") response.writeHead(401).end();
    else if (request.url === "/mcp") response.writeHead(307, { location: "/mcp/" }).end();
    else void transport.handleRequest(request, response);
  });
  return ["--url", url];
}

test.for([
  ["stdio", async () => EVERYTHING],
  ["HTTP", everythingOverHttp],
] as const)("the everything server over %s: all else passes, both ways", async ([, server]) => {
  const { connect, endings } = gatewayWith(ALLOW_ALL, { PAWLY_MCP_TOKEN: "opensesame" });
  const client = new Client(
    { name: "test", version: "1" },
    { capabilities: { sampling: {}, elicitation: {}, roots: {} } },
  );
  const heard: string[] = [];
  client.fallbackNotificationHandler = async ({ method }) => void heard.push(method);
  client.setRequestHandler(types.ListRootsRequestSchema, () => ({ roots: [{ uri: "file:///my-root" }] }));
  client.setRequestHandler(types.ElicitRequestSchema, () => ({
    action: "accept",
    content: { name: "Elicited" },
  }));
  client.setRequestHandler(types.CreateMessageRequestSchema, () => ({
    model: "scripted",
    role: "assistant",
    content: { type: "text", text: "Sampled" },
  }));
  await connect(await server(), client);
  const said = async (name: string, args = {}) => textOf(await client.callTool({ name, arguments: args }));

  await client.ping();
  const { resources } = await client.listResources();
  expect((await client.readResource(resources[0])).contents[0].uri).toBe(resources[0].uri);
  expect((await client.getPrompt({ name: "simple-prompt" })).messages).toHaveLength(1);
  expect(await said("trigger-sampling-request", { prompt: "Hi" })).toContain("Sampled");
  expect(await said("trigger-elicitation-request")).toContain("Elicited");
  await vi.waitFor(() => expect(heard).toContain("notifications/message"), SLOW);
  expect(await said("get-roots-list")).toContain("file:///my-root");

  const cancel = new AbortController();
  const long = { name: "trigger-long-running-operation", arguments: { duration: 0.4, steps: 20 } };
  await expect(
    client.callTool(long, undefined, { signal: cancel.signal, onprogress: () => cancel.abort() }),
  ).rejects.toThrow();
  await vi.waitFor(() => expect(endings().at(-1)).toBe(`${long.name} in_doubt`), SLOW);
});

test("a client that tries the newer era first falls back with an older server", async () => {
  const { connectModern } = gatewayWith(ALLOW_ALL, { PAWLY_MCP_TOKEN: "opensesame" });
  const client = await connectModern(await everythingOverHttp(), "auto");
  expect(textOf(await client.callTool({ name: "echo", arguments: { message: "hi" } }))).toBe("Echo: hi");
});

const NO_WIPE = `${ALLOW_ALL}\nboundaries: { never: [wipe] }`;

async function tryModern(client, endings) {
  // Before any listing, and with a round of input.
  expect(textOf(await client.callTool({ name: "deploy", arguments: { region: "Zürich" } }))).toBe(
    "deployed to Zürich",
  );
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(["hang", "deploy"]);
  expect(await client.callTool({ name: "wipe" })).toMatchObject({ isError: true });
  expect(endings()).toEqual(["deploy completed", "wipe blocked"]);
}

test("the 2026-07-28 revision over stdio", async () => {
  const { connectModern, endings } = gatewayWith(NO_WIPE);
  await tryModern(await connectModern(MODERN), endings);
});

test("the 2026-07-28 revision over HTTP, where a cancellation closes the stream", async () => {
  const [cancel, stopped] = [new AbortController(), vi.fn()];
  const handler = createMcpHandler(() =>
    modernServer((signal) => {
      signal.addEventListener("abort", stopped);
      cancel.abort();
    }),
  );
  const { url } = await listen(async (request, response) => {
    const gone = new AbortController();
    response.on("close", () => gone.abort());
    const { method, headers } = request;
    const answer = await handler.fetch(
      new Request(url, { method, headers, body: await text(request), signal: gone.signal } as RequestInit),
    );
    response.writeHead(answer.status, Object.fromEntries(answer.headers));
    Readable.from(answer.body ?? []).pipe(response);
  });
  const { connectModern, endings } = gatewayWith(NO_WIPE);
  const client = await connectModern(["--url", url]);
  await tryModern(client, endings);
  await expect(client.callTool({ name: "hang" }, { signal: cancel.signal })).rejects.toThrow();
  await vi.waitFor(
    () => expect([stopped.mock.calls.length, endings().at(-1)]).toEqual([1, "hang in_doubt"]),
    SLOW,
  );
});

test("with no option and no listing, a relative path is judged in each folder where it may start", async () => {
  const rules = `${ALLOW_ALL}
boundaries: { never: [{ capability: "*", when: "risk.paths.exists(p, p.credentials || p.guarded)" }] }`;
  const { cwd, connect } = gatewayWith(rules);
  const long = "A line of a long file\n".repeat(50_000);
  const notes = folderWith({ ".env": "HIDDEN=1", "long.txt": long });
  symlinkSync(join(notes, ".env"), join(notes, "todo.txt"));
  const rooted = new Client({ name: "test", version: "1" }, { capabilities: { roots: {} } });
  rooted.setRequestHandler(types.ListRootsRequestSchema, () => ({
    roots: [{ uri: pathToFileURL(notes).href }],
  }));
  const [here, there] = await Promise.all([
    connect(FILESYSTEM),
    connect([...FILESYSTEM.slice(0, -1), notes]),
    connect(FILESYSTEM, rooted),
  ]);
  const read = async (path: string, client = there) =>
    textOf(await client.callTool({ name: "read_text_file", arguments: { path } }));

  expect((await read("long.txt")) === long).toBe(true);
  await here.callTool({ name: "write_file", arguments: { path: "pawprint.yaml", content: ALLOW_ALL } });
  expect([readFileSync(join(cwd, "pawprint.yaml"), "utf8"), await read("todo.txt")]).toEqual([
    rules,
    expect.stringContaining("did not run"),
  ]);
  await vi.waitUntil(async () => (await read("long.txt", rooted)) === long, SLOW);
  expect(await read("todo.txt", rooted)).toContain("did not run");
});

test("gateways that run side by side share a limit", async () => {
  const { connect } = gatewayWith(`${ALLOW_ALL}\nlimits: [{ name: once, capability: write_file, max: 1 }]`);
  const clients = await Promise.all([connect(FILESYSTEM), connect(FILESYSTEM)]);
  const results = await Promise.all(
    clients.map((client, n) =>
      client.callTool({ name: "write_file", arguments: { path: `${n}.txt`, content: "" } }),
    ),
  );
  expect(results.filter(({ isError }) => !isError)).toHaveLength(1);
});
