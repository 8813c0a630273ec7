import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createInterface } from "node:readline";
import { describe, expect, onTestFinished, test } from "vitest";
import { AuditService } from "../../src/index.ts";
import { eventsIn, localAgent, REFUND, REPLY, scratchPath, SUPPORT } from "./support.ts";

const limited = (limit) => `id: a\ndefault: auto\nlimits: [{ name: n, capability: safe_reply, ${limit} }]`;
const KEYED = { ...REPLY, idempotencyKey: "k" };

/** A process whose `body` has `pawly` and `print`. Its skill is `run`, which prints the call's arguments by default. */
function agentProcess(path, pawprint, body, run = "(args) => print({ ran: args })") {
  const script = `import { AuditService, parsePawprint, Pawly, SkillService } from "pawly";
    import { writeSync } from "node:fs";
    const print = (value) => void writeSync(1, JSON.stringify(value) + "\\n");
    const skills = SkillService.local({ safe_reply: ${run} });
    const pawly = new Pawly(parsePawprint(process.argv[2]), { skills, audit: AuditService.local(process.argv[1]) });
    print("ready");
    for await (const _ of process.stdin);
    ${body}`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", script, path, pawprint], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const lines = [];
  createInterface(child.stdout).on("line", (line) => lines.push(JSON.parse(line)));
  return { child, lines, ready: once(child.stdout, "data"), ended: once(child, "close") };
}

/** Starts them at the same moment. */
async function start(...processes) {
  await Promise.all(processes.map(({ ready }) => ready));
  for (const { child } of processes) child.stdin.end();
}

async function race(count, ...options) {
  const processes = Array.from({ length: count }, () => agentProcess(...options));
  await start(...processes);
  await Promise.all(processes.map(({ ended }) => ended));
  return processes.flatMap(({ lines }) => lines);
}

/** Stands for another process: under another name, the same file has a memory of its own. */
function neighbour(path, options = {}) {
  const alias = scratchPath("alias.jsonl");
  fs.appendFileSync(path, "");
  fs.symlinkSync(path, alias);
  return localAgent({ audit: AuditService.local(alias), ...options });
}

function reviewer() {
  const answers = [];
  return { answers, review: { review: () => new Promise((answer) => answers.push(answer)) } };
}

describe("processes that race through one audit file", () => {
  test("run each key once, and all get its result", async () => {
    const path = scratchPath("audit.jsonl");
    const body = `for (let n = 0; n < 300; n++) {
      const { result } = await pawly.execute({ capability: "safe_reply", args: { n }, idempotencyKey: "k" + n, waitMs: 20000 });
      if (result !== n) print({ wrong: n });
    }`;
    const lines = await race(4, path, SUPPORT, body, "({ n }) => (print({ ran: n }), n)");
    expect(lines.filter((line) => line !== "ready").sort((a, b) => a.ran - b.ran)).toEqual(
      Array.from({ length: 300 }, (_, ran) => ({ ran })),
    );
    expect(eventsIn(path)).toHaveLength(600);
  });

  test("use a limit to the last call and no further", async () => {
    const body = `await Promise.all([1, 2, 3].map(async () => {
      for (let n = 0; n < 100; n++) await pawly.execute({ capability: "safe_reply" });
    }));`;
    const lines = await race(4, scratchPath("audit.jsonl"), limited("max: 700, window: 1h"), body);
    expect(lines.filter(({ ran }) => ran)).toHaveLength(700);
  });

  test("run no key twice, and none past the limit, while some are killed", async () => {
    const path = scratchPath("audit.jsonl");
    const body = `for (let n = 0; n < 1500; n++)
      await pawly.execute({ capability: "safe_reply", args: { n }, idempotencyKey: "k" + n });`;
    const processes = [1, 2, 3, 4].map(() => agentProcess(path, limited("max: 1200"), body));
    for (const { child } of processes.slice(1)) {
      void once(child.stdout, "data").then(() => child.stdout.once("data", () => child.kill("SIGKILL")));
    }
    await start(...processes);
    await Promise.all(processes.map(({ ended }) => ended));
    const runs = processes.flatMap(({ lines }) => lines.flatMap(({ ran }) => ran?.n ?? []));
    expect(new Set(runs).size).toBe(runs.length);
    // Each of the three may have died between a start and its skill.
    expect(runs.length).toBeGreaterThanOrEqual(1197);
    expect(runs.length).toBeLessThanOrEqual(1200);
  });

  test("see a key as running, and as in doubt once its process is killed", async () => {
    const path = scratchPath("audit.jsonl");
    const pawprint = limited("max: 1");
    const hangs = "() => (print('started'), new Promise((resolve) => setTimeout(resolve, 60000)))";
    const other = agentProcess(path, pawprint, `await pawly.execute(${JSON.stringify(KEYED)})`, hangs);
    await start(other);
    await expect.poll(() => other.lines, { timeout: 10_000 }).toContain("started");
    const { pawly, runs } = localAgent({ pawprint, audit: AuditService.local(path) });
    expect((await pawly.execute(KEYED)).status).toBe("running");
    const waiting = pawly.execute({ ...KEYED, waitMs: 20_000 });
    other.child.kill("SIGKILL");
    expect((await waiting).status).toBe("in_doubt");
    expect((await neighbour(path, { pawprint }).pawly.execute(KEYED)).status).toBe("in_doubt");
    expect((await pawly.execute(REPLY)).error.code).toBe("limit_exceeded");
    expect(runs).toEqual([]);
  });
});

describe("the audit file's lock", () => {
  test("holds up only calls with a key or a limit, and is taken from a holder that died", async () => {
    const path = scratchPath("audit.jsonl");
    fs.mkdirSync(`${path}.locks`);
    fs.writeFileSync(`${path}.locks/dead`, "");
    const { pawly, runs } = localAgent({ pawprint: limited("max: 1"), audit: AuditService.local(path) });
    const held = pawly.execute(REPLY);
    await pawly.execute({ capability: "lookup_order" });
    expect((await held).status).toBe("completed");
    expect(runs.map(({ capability }) => capability)).toEqual(["lookup_order", "safe_reply"]);
    expect(fs.readdirSync(`${path}.locks`)).toEqual([]);
  });

  test("stops a holder that was frozen for so long that another went ahead", async () => {
    const path = scratchPath("audit.jsonl");
    const call = JSON.stringify(KEYED);
    // It freezes between reading the file and writing its start.
    const body = `const stringify = JSON.stringify;
      JSON.stringify = (value) => {
        if (value?.type === "started") print("frozen"), process.kill(process.pid, "SIGSTOP");
        return stringify(value);
      };
      print((await pawly.execute(${call})).error.code);
      print((await pawly.execute(${call})).status);`;
    const frozen = agentProcess(path, SUPPORT, body);
    await start(frozen);
    await expect.poll(() => frozen.lines, { timeout: 10_000 }).toContain("frozen");
    const { actionId } = await localAgent({ audit: AuditService.local(path) }).pawly.execute(KEYED);
    frozen.child.kill("SIGCONT");
    await frozen.ended;
    expect(frozen.lines).toEqual(["ready", "frozen", "audit_unavailable", "completed"]);
    expect(await neighbour(path).pawly.execute(KEYED)).toMatchObject({ status: "completed", actionId });
  });

  test("that can't be made stops the call, and says why", async () => {
    const path = scratchPath("audit.jsonl");
    fs.writeFileSync(`${path}.locks`, "");
    const { pawly } = localAgent({ audit: AuditService.local(path) });
    expect((await pawly.execute(KEYED)).error).toEqual({
      code: "audit_unavailable",
      message: expect.stringContaining("audit.jsonl.locks"),
    });
  });
});

describe("a key that another process used", () => {
  test("gives its result, its failure, its rollback or a conflict", async () => {
    const path = scratchPath("audit.jsonl");
    const skills = {
      lookup_order: () => Promise.reject(new Error("No such order")),
      safe_reply: { run: () => "sent", undo: () => {} },
    };
    const [first, second] = [neighbour(path, { skills }).pawly, neighbour(path)];
    const [failing, undone] = [
      { capability: "lookup_order", idempotencyKey: "f" },
      { ...REPLY, idempotencyKey: "u", runId: "r" },
    ];
    const { actionId } = await first.execute(KEYED);
    await first.execute(failing);
    await first.session(() => first.execute(undone).then(() => Promise.reject("Stop"))).catch(() => {});
    expect(await second.pawly.resume(actionId)).toMatchObject({ result: "sent" });
    expect(await second.pawly.execute(KEYED)).toMatchObject({ actionId, result: "sent" });
    expect((await second.pawly.execute(failing)).error.message).toBe("No such order");
    expect((await second.pawly.execute(undone)).error.code).toBe("rolled_back");
    expect((await second.pawly.execute({ ...KEYED, args: {} })).error.code).toBe("idempotency_conflict");
    expect(second.runs).toEqual([]);
  });

  test("for a review that it never finished is asked about again", async () => {
    const path = scratchPath("audit.jsonl");
    const call = { ...REFUND, idempotencyKey: "k", waitMs: 0 };
    const closed = neighbour(path, { review: reviewer().review }).pawly;
    await closed.execute(call);
    await closed.close();
    await neighbour(path, { review: reviewer().review }).pawly.execute(call);
    const { pawly } = neighbour(path, { review: { review: () => ({ approved: true }) } });
    expect((await pawly.execute({ ...call, waitMs: 5_000 })).status).toBe("completed");
  });

  test.each([
    [true, "completed", 1],
    [false, "rejected", 0],
  ])("settles a review here too (approved there: %s)", async (approved, status, count) => {
    const path = scratchPath("audit.jsonl");
    const [here, there] = [reviewer(), reviewer()];
    const agents = [here, there].map(({ review }) => neighbour(path, { review }));
    const results = agents.map(({ pawly }) => pawly.execute({ ...REFUND, idempotencyKey: "k" }));
    await expect.poll(() => here.answers.length + there.answers.length).toBe(2);
    there.answers[0]({ approved });
    const { actionId } = await results[1];
    here.answers[0]({ approved: true });
    expect(await results[0]).toMatchObject({ status, actionId });
    expect(agents.flatMap(({ runs }) => runs)).toHaveLength(count);
  });

  test("runs once when both reviewers approve at the same moment", async () => {
    const path = scratchPath("audit.jsonl");
    const { answers, review } = reviewer();
    const agents = [1, 2].map(() => neighbour(path, { review }));
    const results = agents.map(({ pawly }) =>
      pawly.execute({ ...REFUND, idempotencyKey: "k", waitMs: 9_000 }),
    );
    await expect.poll(() => answers.length).toBe(2);
    for (const answer of answers) answer({ approved: true });
    expect((await Promise.all(results)).map(({ status }) => status)).toEqual(["completed", "completed"]);
    expect(agents.flatMap(({ runs }) => runs)).toHaveLength(1);
  });

  test("is known past a torn line and a rotation", async () => {
    const path = scratchPath("audit.jsonl");
    const { pawly, runs } = localAgent({ audit: AuditService.local(path) });
    const other = neighbour(path).pawly;
    await pawly.execute(KEYED);
    await other.execute(REPLY);
    fs.appendFileSync(path, '{"action_id":"act_to');
    await other.execute({ ...REPLY, idempotencyKey: "before" });
    fs.renameSync(path, `${path}.1`);
    fs.writeFileSync(path, "");
    await other.execute({ ...REPLY, idempotencyKey: "after" });
    for (const idempotencyKey of ["k", "before", "after"]) await pawly.execute({ ...REPLY, idempotencyKey });
    expect(runs).toHaveLength(1);
  });
});

test("a share that another process gives back can be used at once, and is given back once", async () => {
  const path = scratchPath("audit.jsonl");
  const pawprint = limited("max: 2, count_failed: false");
  const { promise, reject } = deferred();
  const failing = neighbour(path, { pawprint, skills: { safe_reply: () => promise } }).pawly;
  const { pawly } = neighbour(path, { pawprint });
  await pawly.execute(REPLY);
  const failed = failing.execute(REPLY);
  await expect.poll(() => pawly.decide(REPLY).decision).toBe("deny");
  reject(new Error("No"));
  await failed;
  expect((await pawly.execute(REPLY)).status).toBe("completed");
  for (const each of [pawly, failing]) expect((await each.execute(REPLY)).status).toBe("blocked");
});

test.each([
  [
    "UTF-16",
    (events) => Buffer.from(`\ufeff${events.map((event) => JSON.stringify(event)).join("\n")}`, "utf16le"),
  ],
  ["a JSON array", (events) => JSON.stringify(events)],
  ["indented JSON", (events) => events.map((event) => JSON.stringify(event, null, 2)).join("\n")],
])("a file that was saved again as %s is not taken for empty", async (_form, resave) => {
  const [path, pawprint] = [scratchPath("audit.jsonl"), limited("max: 1")];
  await neighbour(path, { pawprint }).pawly.execute(KEYED);
  fs.writeFileSync(path, resave(eventsIn(path)));
  const { pawly } = neighbour(path, { pawprint });
  for (const call of [KEYED, REPLY, KEYED])
    expect((await pawly.execute(call)).error.message).toContain("one event on each line");
});

function deferred() {
  let reject;
  const promise = new Promise((_, fail) => (reject = fail));
  return { promise, reject };
}
