import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { summariseAudit } from "../../src/cli/support/audit-summary.ts";
import { LastStates } from "../../src/cli/support/last-states.ts";
import { OutcomeUnknown, ReviewService, SkillService } from "../../src/index.ts";
import { agentWith } from "../skills/support.ts";
import { projectWith, WORKER } from "./support.ts";

const STATUSES = { completed: 2, rejected: 1, in_doubt: 1, blocked: 2 };

/** The lines that a real agent writes for six actions. */
async function auditLines() {
  const skills = SkillService.local({
    lookup_order: () => "found",
    issue_refund: ({ amount }) => (amount === 1 ? Promise.reject(new OutcomeUnknown("no answer")) : "paid"),
  });
  const review = ReviewService.callback(({ args }) => args.amount === 30);
  const { pawly, events } = agentWith({ skills, review }, `${WORKER}default: never`);
  for (const amount of [30, 40, 1]) await pawly.execute({ capability: "issue_refund", args: { amount } });
  for (const capability of ["lookup_order", "constructor", "\u001b[2Jwipe"])
    await pawly.execute({ capability });
  return events.map((event) => JSON.stringify(event));
}

describe("pawly report", () => {
  it("counts each action once, by its last status", async () => {
    const lines = await auditLines();
    const { pawly, json } = projectWith({ "a.jsonl": `${lines.join("\n")}\n` });
    expect(json("report", "a.jsonl")).toMatchObject({
      actions: 6,
      events: lines.length,
      statuses: STATUSES,
      capabilities: { issue_refund: { completed: 1, rejected: 1, in_doubt: 1 }, constructor: { blocked: 1 } },
      blocked_by: { capability_mismatch: 2 },
      unsettled: [{ status: "in_doubt", capability: "issue_refund" }],
    });
    const { status, stdout } = pawly("report", "a.jsonl");
    expect([status, stdout]).toEqual([0, expect.stringContaining(String.raw`\u001b[2Jwipe: 1 blocked`)]);
  });

  it.each([50_000, 2])(
    "gives the same for reordered, repeated files, with room for %i actions",
    async (room) => {
      const lines = await auditLines();
      const { folder } = projectWith({
        a: `\uFEFF${lines.toReversed().join("\r\n\r\n")}`,
        b: lines.slice(0, 3).join("\n"),
      });
      const { statuses, torn } = summariseAudit([join(folder, "a"), join(folder, "b")], new LastStates(room));
      expect([{ ...statuses }, torn.count]).toEqual([STATUSES, 0]);
    },
  );

  it("names torn lines, and counts the rest", async () => {
    const [first = "", ...rest] = await auditLines();
    const lines = [first, first.slice(0, 40), '{"action_id":"x","data":{}}', ...rest];
    const { status, stdout } = projectWith({ a: lines.join("\n") }).pawly("report", "a");
    expect([status, stdout]).toEqual([
      1,
      expect.stringMatching(/^6 actions[^]*unreadable lines\n {2}a:2\n {2}a:3\n$/),
    ]);
  });

  it("passes over a line of more than 16 MB, and cuts a long id", async () => {
    const [first = ""] = await auditLines();
    const withId = (length) =>
      JSON.stringify({ ...JSON.parse(first), status: "running", action_id: "a".repeat(length) });
    const { unsettled, torn } = summariseAudit([
      join(projectWith({ a: `${withId(2 ** 24)}\n${withId(9999)}` }).folder, "a"),
    ]);
    expect([torn.count, unsettled.map(({ id }) => id.length)]).toEqual([1, [512]]);
  });

  it("tells an empty file from a missing one, and from one of another kind", () => {
    const { pawly } = projectWith({ empty: "", other: WORKER });
    expect(pawly("report", "empty")).toMatchObject({ status: 0, stdout: "0 actions in 0 events.\n" });
    expect(pawly("report", "none")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("no file at none"),
    });
    expect(pawly("report", "other")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("No line of other"),
    });
  });
});
