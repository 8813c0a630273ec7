import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { percentile, printTable, scratchFolder, sideBySide } from "../measure.mjs";

const ROOT = join(import.meta.dirname, "../..");
const CALLS = 200;
const ROUNDS = 41;
const PAWPRINT = `id: bench
boundaries:
  auto: [echo, "read_*"]
  ask_first:
    - { capability: "*", when: risk.level == "destructive" }
    - { capability: "*", when: "risk.paths.exists(p, p.credentials)" }
  never: ["delete_*"]
`;
/** The least that any process in between can cost. */
const RELAY = `const server = require("node:child_process").spawn(process.argv[1], process.argv.slice(2));
process.stdin.pipe(server.stdin);
server.stdout.pipe(process.stdout);`;

async function medianMs(client, call) {
  const times = [];
  while (times.length < CALLS) {
    const began = performance.now();
    const result = await client.callTool(call);
    times.push(performance.now() - began);
    if (result.isError) throw new Error(`A measured call failed: ${result.content[0].text}`);
  }
  return percentile(times, 0.5);
}

async function measure(cwd, [name, ...words], call) {
  const server = [join(ROOT, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`), ...words];
  const gateway = [
    join(ROOT, "sdk/dist/cli.js"),
    "mcp",
    "--pawprint",
    "pawprint.yaml",
    "--audit",
    "audit.jsonl",
  ];
  const ways = {
    direct: server,
    relay: ["-e", RELAY, process.execPath, ...server],
    pawly: [...gateway, "--", process.execPath, ...server],
  };
  const [clients, contenders] = [[], {}];
  for (const [way, args] of Object.entries(ways)) {
    const client = new Client({ name: "bench", version: "1" });
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args, cwd, stderr: "ignore" }),
    );
    clients.push(client);
    contenders[way] = () => medianMs(client, call);
  }
  const { direct, relay, pawly } = await sideBySide(contenders, ROUNDS);
  await Promise.all(clients.map((client) => client.close()));
  return {
    call: `${name}: ${call.name}`,
    "direct, ms": direct,
    "through Pawly, ms": pawly,
    "Pawly adds": pawly - direct,
    "a bare pipe adds": relay - direct,
  };
}

export default async function mcpSuite() {
  const cwd = scratchFolder();
  const path = join(cwd, "pawprint.yaml");
  writeFileSync(path, PAWPRINT);
  printTable("One MCP call under local policy, with an audit file (target: adds 0.15 ms or less)", [
    await measure(cwd, ["everything"], { name: "echo", arguments: { message: "Hello" } }),
    await measure(cwd, ["filesystem", cwd], { name: "read_text_file", arguments: { path } }),
  ]);
}
