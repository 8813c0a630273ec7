import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, it, onTestFinished } from "vitest";
import {
  achieve,
  AuditService,
  decide,
  DecisionEngine,
  HeuristicPolicy,
  lintPawprint,
  parsePawprint,
  Pawly,
  PolicyService,
  run,
  runActions,
  SkillService,
} from "../../src/index.ts";
import { folderWith } from "../skills/support.ts";

const WORKER = `
id: support-worker
name: Support Worker
role: Answers customers
summary: Replies by itself, and passes money matters on.
capabilities: [safe_reply, issue_refund]
boundaries:
  auto: [safe_reply]
  ask_first: [issue_refund]
  never: [delete_customer]
handoff:
  to: support-lead
  when: [refund requested, customer asks for an exception]
style: { tone: plain, format: short }
`;
const SKILL = `
type Fields = Record<string, string>;
export const skills = { safe_reply: (args: Fields, context: Fields) => [args.objective, context.order_id] };
`;
const GOAL = {
  objective: "safe reply to the duplicate charge question",
  context: { order_id: "123", channel: "chat" },
  constraints: { max_cost: 2 },
};

describe("what a user of Python Pawly does, in TypeScript", () => {
  let worker: string, auditPath: string, skills: SkillService;
  const statuses = () =>
    readFileSync(auditPath, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).status);

  beforeEach(() => {
    const folder = folderWith({ "worker.yaml": WORKER, "skills/support.ts": SKILL });
    worker = join(folder, "worker.yaml");
    auditPath = join(folder, "audit.jsonl");
    skills = SkillService.fromDirectory(join(folder, "skills"));
  });

  it("validates the Pawprint", () => {
    expect(lintPawprint(parsePawprint(WORKER))).toEqual([]);
  });

  it("delegates goals to a skills folder, and reads the receipts and the audit file", async () => {
    const policy = PolicyService.local({ routing: new HeuristicPolicy() });
    const pawly = new Pawly(worker, { skills, policy, audit: AuditService.local(auditPath) });
    onTestFinished(() => pawly.close());

    const { result, actionReceipt } = await pawly.achieve(GOAL);
    expect(result).toEqual([GOAL.objective, "123"]);
    expect(actionReceipt).toMatchObject({
      objective: GOAL.objective,
      selected_capability: "safe_reply",
      audit: { alerts: [] },
    });
    expect(actionReceipt.execution_envelope).toEqual({
      resource_scope: GOAL.context,
      allowed_capabilities: ["safe_reply"],
      financial_limits: { max_cost: 2 },
      execution_limits: {},
      approval_policy: {},
    });
    for (const objective of [
      "issue refund for order 123",
      "safe reply: refund requested",
      "delete_customer",
      "book a flight",
    ]) {
      await pawly.achieve({ objective });
    }
    expect(statuses()).toEqual(["running", "completed", "pending", "pending", "blocked", "unsupported_goal"]);
  });

  it("imports a framework's tools", async () => {
    const tools = SkillService.fromOpenAITools([
      { tool_name: "safe_reply", executor: ({ payload }) => `${payload.ticket_id}: ${payload.objective}` },
    ]);
    const { result } = await achieve(worker, {
      objective: "safe reply",
      context: { ticket_id: "T-9" },
      skills: tools,
    });
    expect(result).toBe("T-9: safe reply");
  });

  it("is told what is missing", async () => {
    expect((await new Pawly().achieve(GOAL)).error?.code).toBe("missing_pawprint");
    const { status, error } = await achieve(worker, {
      ...GOAL,
      skills,
      audit: AuditService.cloud({ apiKey: "" }),
    });
    expect([status, error?.code]).toEqual(["configuration_required", "missing_api_key"]);
  });

  it("uses the lower-level entry points", async () => {
    expect(decide(worker, { capability: "issue_refund" }).decision).toBe("require_approval");

    const legacy = { task: "answer", action: "safe_reply", skills, audit: AuditService.local(auditPath) };
    expect((await run(worker, legacy)).status).toBe("simulated");
    expect((await run(worker, { ...legacy, confidence: 0.4 })).status).toBe("needs_review");
    expect(statuses()).toEqual(["simulated", "simulated"]);

    const actions = [{ name: "delete_customer" }, { name: "safe_reply", arguments: { objective: "hello" } }];
    const chosen = { status: "completed", selected: 1, result: ["hello", "123"] };
    expect(await runActions(worker, { actions, context: GOAL.context, skills })).toMatchObject(chosen);
    const engine = new DecisionEngine(worker, { skills });
    expect(await engine.runActions({ actions, context: GOAL.context })).toMatchObject(chosen);
    await engine.close();
  });
});
