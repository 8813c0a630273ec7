// Each piece of work at a large size and at ten times that, through the interface that users call.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { AuditService, classify, parsePawprint, Pawly, PolicyService, SkillService } from "pawly";
import { onEachDatabase } from "../console.mjs";
import { mustComplete, printTable, rate, scratchFolder, seconds, sideBySide } from "../measure.mjs";

const ROOT = join(import.meta.dirname, "../..");
const CLI = join(ROOT, "sdk/dist/bin.cjs");

const list = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const lines = (kilobytes, make) => list(kilobytes * 16, (n) => make(n).padEnd(63)).join("\n");
const prose = (kilobytes) =>
  lines(kilobytes, (n) => `Parcel ${n * 7919} for kim${n}@example.com left at 9:${n % 60}, “on time”.`);
const script = (kilobytes) =>
  lines(kilobytes, (n) => `grep -c "item ${n}" src/${n}.ts | tee -a out/${n % 9}.log`);
const rows = (count) => list(count, (n) => ({ sku: `S-${n}`, amount: n % 97 }));
const rules = (count) =>
  `id: bench\nboundaries:\n  auto:\n${list(count, (n) => `    - { capability: tool_${n}, when: args.amount < ${n + 100} }\n`).join("")}`;

const SMALL = `id: bench
boundaries: { auto: [send, echo, credit], ask_first: [refund] }
limits: [{ name: credit, capability: credit, sum: args.amount, per: args.customer, max: 1000000, window: 24h, then: never }]`;
const skills = SkillService.local(
  Object.fromEntries(["send", "credit", "refund"].map((name) => [name, () => "done"])),
);
const local = (source, more) => new Pawly(parsePawprint(source), { skills, ...more });

let serial = 0;

/** `prepare` takes a size and gives the work to time. */
async function grow(works) {
  const table = [];
  for (const [work, size, prepare] of works) {
    const [small, large] = [await prepare(size), await prepare(size * 10)];
    const times = await sideBySide({ small: () => seconds(small), large: () => seconds(large) }, 3);
    const [ms, tenfold] = [times.small * 1000, times.large * 1000];
    table.push({ work, N: size, ms, "at 10 N": tenfold, growth: tenfold / ms });
  }
  return table;
}

function inProcess() {
  const pawly = local(SMALL, { audit: AuditService.local(join(scratchFolder(), "audit.jsonl")) });
  const send = (args) => async () => mustComplete(await pawly.execute({ capability: "send", args }));
  const routing = (count) => {
    const names = list(count, (n) => `${["list", "send", "update", "close"][n % 4]}_form${n}_record`);
    const router = local(JSON.stringify({ id: "bench", capabilities: names, boundaries: { auto: names } }), {
      skills: SkillService.local(Object.fromEntries(names.map((name) => [name, () => "done"]))),
    });
    const achieve = async (n) =>
      mustComplete(await router.achieve({ objective: `list the form${n * 4} record` }));
    return () => rate(25, 1, achieve);
  };
  return grow([
    ["parsePawprint, N rules", 500, (count) => () => parsePawprint(`${rules(count)}# ${serial++}`)],
    ["25 goals routed among N capabilities", 100, routing],
    ["a local call with N KB of text", 50, (size) => send({ text: prose(size) })],
    ["a local call with N rows", 2_000, (count) => send({ rows: rows(count) })],
    [
      "classify, a script of N KB",
      5,
      (size) => () => classify({ tool: "bash", args: { command: script(size) + serial++ } }),
    ],
  ]);
}

async function commands() {
  const cwd = scratchFolder();
  const pawly = (words, input) =>
    execFileSync(process.execPath, [CLI, ...words], { cwd, input, env: { HOME: cwd }, maxBuffer: 2 ** 28 });
  const saved = (name, text) => (writeFileSync(join(cwd, name), text), name);
  const audited = async (count) => {
    const agent = local(SMALL, { audit: AuditService.local(join(cwd, `${count}.jsonl`)) });
    await rate(count, 1, (n) => agent.execute({ capability: "send", args: { n } }));
    await agent.close();
    return `${count}.jsonl`;
  };
  const files = { 10_000: await audited(10_000), 100_000: await audited(100_000) };
  saved("small.yaml", SMALL);
  pawly(["init", "coding.yaml", "--template", "coding"]);
  const hook = (tool_name, tool_input) => () =>
    pawly(
      ["hook", "claude-code", "--pawprint", "coding.yaml"],
      JSON.stringify({ session_id: "bench", cwd, tool_name, tool_input }),
    );

  const client = new Client({ name: "bench", version: "1" });
  const server = join(ROOT, "node_modules/@modelcontextprotocol/server-everything/dist/index.js");
  const args = [
    CLI,
    "mcp",
    "--pawprint",
    "small.yaml",
    "--audit",
    "mcp.jsonl",
    "--",
    process.execPath,
    server,
  ];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, stderr: "ignore" }));
  const echo = (message) => async () => {
    const { isError, content } = await client.callTool({ name: "echo", arguments: { message } });
    if (isError) throw new Error(content[0].text);
  };
  return grow([
    [
      "pawly validate, N rules",
      500,
      (count) => pawly.bind(null, ["validate", saved(`${count}.yaml`, rules(count))], ""),
    ],
    ["pawly report, N calls", 10_000, (count) => () => pawly(["report", files[count]])],
    [
      "pawly replay, N calls",
      10_000,
      (count) => () => pawly(["replay", files[count], "--pawprint", "small.yaml"]),
    ],
    [
      "the hook, writing N KB",
      50,
      (size) => hook("Write", { file_path: join(cwd, "a.txt"), content: prose(size) }),
    ],
    ["the hook, a script of N KB", 5, (size) => hook("Bash", { command: script(size) })],
    ["the gateway, echoing N KB", 50, (size) => echo(prose(size))],
  ]).finally(() => client.close());
}

async function withConsole({ cloud, api, project, settle }) {
  const pawly = local(SMALL, { policy: PolicyService.cloud({ ...cloud, timeoutMs: 60_000 }) });
  const run = async (call) => mustComplete(await pawly.execute(call));
  const calls = (total, callers, callOf) => () =>
    rate(total, callers, () => run(callOf(serial++))).then(() => pawly.flush());
  const reviewed = (args) => async () => {
    const { actionId } = await pawly.execute({ capability: "refund", args: { ...args, n: serial++ } });
    await api("GET", `${project}/reviews/${actionId}`);
    await api("POST", `${project}/reviews/${actionId}/decision`, { decision: "approve" });
    mustComplete(await pawly.resume(actionId));
    await api("GET", `${project}/receipts/${actionId}`);
  };
  const plain = (n) => ({ capability: "send", args: { n } });
  const limited = (n) => ({
    capability: "credit",
    args: { customer: n % 500, amount: 5 },
    idempotencyKey: `k${n}`,
  });
  const publish = (count) => () =>
    api("PUT", `${project}/pawprints/large`, {
      source: `${rules(count).replace("bench", "large")}# ${serial++}`,
    });
  return grow([
    [
      "a call with N KB of text",
      50,
      (size) => calls(1, 1, () => ({ capability: "send", args: { text: prose(size) } })),
    ],
    [
      "the same, until searchable",
      50,
      (size) => () => run({ capability: "send", args: { text: prose(size) } }).then(settle),
    ],
    ["a review of N rows, up to its receipt", 2_000, (count) => reviewed({ rows: rows(count) })],
    ["10,000 calls, N at a time", 256, (callers) => calls(10_000, callers, plain)],
    ["N calls with a key and a limit, 256 at a time", 1_000, (total) => calls(total, 256, limited)],
    ["publishing N rules", 500, publish],
  ]).finally(() => pawly.close());
}

export default async function growthSuite() {
  const title = "at size N and at ten times that (a growth of 10 is linear)";
  printTable(`In the process and on the command line, ${title}`, [
    ...(await inProcess()),
    ...(await commands()),
  ]);
  printTable(`With a console, ${title}`, await onEachDatabase(withConsole));
}
