import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { AuditService, ReviewService } from "../../src/index.ts";
import { readLines } from "../../src/runtime/audit/read-lines.ts";
import { localAgent, scratchPath } from "../runtime/support.ts";
import { projectWith, SDK } from "./support.ts";

const SANDBOX = `import { appendFileSync } from "node:fs";
import { ReplayRegistry } from ${JSON.stringify(join(SDK, "dist/agentwall.js"))};
const note = (args: object) => appendFileSync("ran.txt", JSON.stringify(args));
export const registry = new ReplayRegistry({ safe_reply: note })
  .register("issue_refund", (args) => { note(args); throw new Error("No till"); });
export const lookup_order = note;`;

const STRICTER = `id: stricter
boundaries: { auto: [safe_reply, issue_refund], never: [lookup_order, delete_customer] }
limits: [{ name: replies, capability: safe_reply, max: 2, then: ask_first }]`;

/** A project whose log a real agent wrote. */
async function logged() {
  const project = projectWith({ "sandbox.ts": SANDBOX, "stricter.yaml": STRICTER, "empty.js": "" });
  const log = join(project.folder, "log.jsonl");
  const { pawly } = localAgent({
    audit: AuditService.local(log),
    review: ReviewService.callback(
      ({ args }) => args.amount < 100 && { approved: true, args: { amount: 5 } },
    ),
    skills: { safe_reply: { run: ({ fail }) => fail && Promise.reject(new Error("No")), undo() {} } },
  });
  const call = (capability, args) => pawly.execute({ capability, args });
  await call("safe_reply", { n: 1 });
  await call("issue_refund", { amount: 50 });
  await call("issue_refund", { amount: 500 });
  await call("delete_customer", {});
  await call("safe_reply", { password: "hunter2hunter2" });
  await call("safe_reply", { fail: true });
  await call("lookup_order", { n: 2 });
  await pawly
    .session(() => call("safe_reply", { n: 3 }).then(() => Promise.reject(new Error())))
    .catch(() => {});
  return { ...project, log };
}

function linesOf({ stdout }) {
  return stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
}

describe("pawly replay", () => {
  it("lists what succeeded as it really ran, and reports a torn last line", async () => {
    const { pawly, log } = await logged();
    appendFileSync(log, '{"action_id":"act_1","ver');
    const { status, stdout } = pawly("replay", "log.jsonl");
    expect([
      status,
      ...stdout
        .replace(/^line \d+: /gm, "")
        .trimEnd()
        .split("\n"),
    ]).toEqual([
      1,
      'would run safe_reply {"n":1}',
      'would run issue_refund {"amount":5}',
      'would run safe_reply {"password":"[secret:password]"}',
      'would run lookup_order {"n":2}',
      'skipped safe_reply {"n":3} (it was rolled back)',
      "4 calls would run, 1 skipped. This was a dry run.",
      `1 line could not be read: log.jsonl:${readFileSync(log, "utf8").split("\n").length}.`,
      "The last line is torn, as by a crash in the middle of a write.",
    ]);
  });

  it("runs only what the registry holds, and never a placeholder", async () => {
    const { pawly, folder } = await logged();
    const result = pawly("replay", "log.jsonl", "--execute", "--module", "sandbox", "--json");
    expect(linesOf(result)).toMatchObject([
      { status: "ran" },
      { status: "failed", error: "No till" },
      { status: "skipped", reason: "masked" },
      { status: "skipped", reason: "not_registered" },
      { status: "skipped", reason: "rolled_back" },
      { summary: { ran: 1, failed: 1, skipped: 3 } },
    ]);
    expect([result.status, readFileSync(join(folder, "ran.txt"), "utf8")]).toEqual([
      1,
      '{"n":1}{"amount":5}',
    ]);
    expect(pawly("replay", "log.jsonl", "--execute").status).toBe(2);
    expect(pawly("replay", "log.jsonl", "--execute", "--module", "empty.js").stderr).toMatch(
      /must export a ReplayRegistry/,
    );
  });

  it("shows what another Pawprint would change, limits included", async () => {
    const { pawly } = await logged();
    const lines = linesOf(pawly("replay", "log.jsonl", "--pawprint", "stricter.yaml", "--json"));
    expect(lines.pop().summary).toMatchObject({ changed: 5, same: 3, not_compared: 0 });
    expect(lines.map(({ capability, was, now }) => `${capability} ${was} ${now}`)).toEqual([
      "issue_refund require_approval allow",
      "issue_refund require_approval allow",
      "safe_reply allow require_approval",
      "lookup_order allow deny",
      "safe_reply allow require_approval",
    ]);
  });

  it("reads a log with one call to a line, and only what plainly was approved and succeeded", () => {
    const events = [
      { tool_name: "safe_reply", arguments: { n: 1 }, approved: true, status: "success" },
      { tool: "safe_reply", args: { n: 2 }, approved: true, success: true },
      { tool_name: "safe_reply", arguments: { n: 3 }, approved: false, status: "blocked" },
      { tool_name: "safe_reply", arguments: { n: 4 }, approved: true, status: "error" },
      { tool_name: "safe_reply", arguments: { n: 5 }, approved: true },
      { tool_name: "safe_reply", arguments: { token: "[REDACTED]" }, approved: true, success: true },
    ];
    const log = `\uFEFF${events.map((event) => JSON.stringify(event)).join("\r\n")}\r\n\r\n`;
    const { pawly, folder } = projectWith({ "sandbox.ts": SANDBOX, "events.jsonl": log });
    const lines = linesOf(pawly("replay", "events.jsonl", "--execute", "--module", "sandbox.ts", "--json"));
    expect(lines.at(-1).summary).toMatchObject({
      ran: 2,
      skipped: 1,
      torn: { lines: [5], last_line: false },
    });
    expect(readFileSync(join(folder, "ran.txt"), "utf8")).toBe('{"n":1}{"n":2}');
  });
});

it("passes over a line that is too long to be an event, and keeps count across chunks", () => {
  const path = scratchPath("long.jsonl");
  writeFileSync(path, `${"a".repeat(65_535)}\r\n${"b".repeat(17 * 2 ** 20)}\nlast`);
  expect([...readLines(path)].map(({ line, text }) => [line, text?.length])).toEqual([
    [1, 65_535],
    [2, undefined],
    [3, 4],
  ]);
});
