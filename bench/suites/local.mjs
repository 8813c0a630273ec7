import { appendFileSync, closeSync, openSync, readFileSync, rmSync, writeSync } from "node:fs";
import { join } from "node:path";
import { AuditService, parsePawprint, Pawly, SkillService } from "pawly";
import { Agentwall } from "pawly/agentwall";
import { mustComplete, printTable, rate, scratchFolder, sideBySide } from "../measure.mjs";

const CALLS = 20_000;
const PAWPRINT = `id: bench
capabilities: [safe_reply, lookup_order, issue_refund]
boundaries: { auto: [safe_reply, lookup_order], ask_first: [issue_refund], never: [delete_customer] }`;

function agent(path) {
  const skills = SkillService.local({ safe_reply: ({ ticket }) => ({ sent: true, ticket }) });
  const pawly = new Pawly(parsePawprint(PAWPRINT), { skills, audit: AuditService.local(path) });
  const achieve = async (n) =>
    mustComplete(
      await pawly.achieve({
        objective: `safe reply to question ${n}`,
        args: { ticket: n },
        context: { order_id: `A-${n}` },
      }),
    );
  return { pawly, achieve };
}

async function achieveBesideAppending(folder) {
  const [path, copy] = [join(folder, "audit.jsonl"), join(folder, "copy.jsonl")];
  let lines;
  const appending = async (append) => {
    const figure = await rate(CALLS, 1, (n) => {
      append(lines[2 * n]);
      append(lines[2 * n + 1]);
    });
    rmSync(copy);
    return figure;
  };
  const { achieve, ...floors } = await sideBySide({
    achieve: async () => {
      const { pawly, achieve } = agent(path);
      const figure = await rate(CALLS, 1, achieve);
      await pawly.close();
      lines = readFileSync(path, "utf8").split(/(?<=\n)/);
      rmSync(path);
      return figure;
    },
    appendFileSync: () => appending((line) => appendFileSync(copy, line)),
    "writeSync to an open file": () => {
      const descriptor = openSync(copy, "a");
      return appending((line) => writeSync(descriptor, line)).finally(() => closeSync(descriptor));
    },
  });
  printTable(
    "achieve with a JSONL file, in calls a second (target: a third of the rate of appending its two lines)",
    Object.entries(floors).map(([name, floor]) => ({
      "appending with": name,
      floor,
      achieve,
      "achieve ÷ floor": achieve / floor,
    })),
  );
}

const WALL_RULES = [
  {
    classification: "destructive",
    tool_pattern: "(?i)^(bash|sh)$",
    argument_pattern: "(?i)(shred|wipefs|reboot)",
  },
  { classification: "cautious", tool_pattern: "(?i)_file$" },
];

async function wrappedSafeCall(folder) {
  const path = join(folder, "wall.jsonl");
  const calling = (name, argsOf, sink) => async () => {
    const wall = new Agentwall({ config: { rules: WALL_RULES, logging: { sink, path } } });
    const tool = wall.wrap(name, () => "done");
    const figure = await rate(CALLS, 1, (n) => tool(argsOf(n)));
    await wall.close();
    rmSync(path, { force: true });
    return figure;
  };
  const order = (n) => ({ order_id: `A-${n}` });
  const rates = await sideBySide({
    "a lookup, no log": calling("get_order", order, "none"),
    "a lookup, logged to a file": calling("get_order", order, "file"),
    "a shell command, logged to a file": calling("bash", (n) => ({ command: `ls -l src/${n}` }), "file"),
  });
  printTable(
    "One safe call through Agentwall",
    Object.entries(rates).map(([call, perSecond]) => ({ call, µs: 1e6 / perSecond })),
  );
}

async function memoryOverAMillion(folder) {
  const path = join(folder, "long.jsonl");
  const { pawly, achieve } = agent(path);
  const heap = {};
  for (let calls = 100_000; calls <= 1_000_000; calls += 100_000) {
    await rate(100_000, 1, (n) => achieve(calls + n));
    await new Promise(setImmediate);
    rmSync(path, { force: true });
    globalThis.gc();
    if (calls % 300_000 === 100_000)
      heap[`after ${calls.toLocaleString("en")}`] = process.memoryUsage().heapUsed / 2 ** 20;
  }
  await pawly.close();
  printTable("Heap over a million calls of achieve, in MB (target: flat)", [heap]);
}

export default async function localSuite() {
  const folder = scratchFolder();
  await achieveBesideAppending(folder);
  await wrappedSafeCall(folder);
  await memoryOverAMillion(folder);
}
