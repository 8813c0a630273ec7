import { z } from "zod";
import { agentOperation, pinnedOperation } from "@/lib/access/scope.ts";
import { onlyRow } from "@/lib/db/database.ts";
import { problemSchema } from "@/lib/ledger/schemas.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { agentId, fields, id, note, pawprintFile } from "@/lib/platform/fields.ts";
import type { ActionResult } from "@/sdk/src/core/gate/result.ts";
import type { HostedAnswer, HostedCall, HostedList, HostedStep } from "@/sdk/src/core/protocol/hosted.ts";
import { MAX_NAME_LENGTH, MAX_OBJECTIVE_LENGTH } from "@/sdk/src/core/protocol/limits.ts";
import { Refusal } from "@/sdk/src/core/refusal.ts";
import { openGate, say, type Asker, type ConsoleGate } from "./console-gate.ts";
import type { HostedDefinition } from "./definition.ts";
import { findHosted } from "./find-hosted.ts";

/** As much of a description as routing needs. */
const ROUTED_LENGTH = 1_000;

export const shortText = z.string().max(MAX_NAME_LENGTH);
const waitMs = z.number().min(0).optional();

const stepSchema: z.ZodType<HostedStep> = z.discriminatedUnion("op", [
  z.object({
    op: z.literal("call"),
    capability: shortText,
    objective: z.string().max(MAX_OBJECTIVE_LENGTH).optional(),
    args: fields("args").prefault({}),
    context: fields("context").prefault({}),
    constraints: fields("constraints").prefault({}),
    confidence: z.number().min(0).max(1).optional(),
    idempotency_key: shortText.min(1).optional(),
    run_id: shortText.optional(),
    turn_id: shortText.optional(),
    on_behalf_of: shortText.optional(),
    wait_ms: waitMs,
    joins_only: z.boolean().optional(),
  }),
  z.object({ op: z.literal("resume"), action_id: id, wait_ms: waitMs }),
  z.object({ op: z.literal("work"), action_id: id }),
  z.object({ op: z.literal("cancel"), action_id: id, note: note.optional() }),
]);

export const stepInput = z.object({
  agent: agentId,
  file: pawprintFile.optional(),
  step: stepSchema,
});

export const answerSchema = z.object({
  status: z.string(),
  result: z.unknown().optional(),
  error: problemSchema.optional(),
  action_id: z.string().optional(),
  receipt: z.unknown().meta({ type: "object", description: "The SDK's `actionReceipt`." }),
});

export function answerOf({ status, result, error, actionId, actionReceipt }: ActionResult): HostedAnswer {
  return { status, result, error, action_id: actionId, receipt: actionReceipt };
}

export function refuseUnknownSkill(): never {
  return refuse("unknown_skill", "This project hosts no skill with that id or name.");
}

export const takeStep = pinnedOperation(
  async (
    { platform, projectId },
    { agent, file, step }: z.infer<typeof stepInput>,
  ): Promise<HostedAnswer> => {
    const asker = { platform, projectId, agent, file };
    return step.op === "call" ? call(asker, step) : takeUp(asker, step);
  },
);

function answerAfter({ seen }: ConsoleGate, result: ActionResult): HostedAnswer {
  return { ...answerOf(result), version: seen.action?.version, masked: seen.masked };
}

async function call(asker: Asker, step: HostedCall): Promise<HostedAnswer> {
  const { capability, objective, args, context, constraints, confidence } = step;
  const skill =
    (await findHosted(asker.platform, asker.projectId, { name: capability })) ?? refuseUnknownSkill();
  const opened = await openGate(asker, skill, { args, joinsOnly: step.joins_only });
  const request = { capability: skill.name, objective, args, context, constraints, confidence };
  const options = {
    idempotencyKey: step.idempotency_key,
    runId: step.run_id,
    turnId: step.turn_id,
    onBehalfOf: step.on_behalf_of,
    waitMs: step.wait_ms,
  };
  return answerAfter(opened, await opened.gate.pass({ ...request, ...options }, opened.runner));
}

async function takeUp(asker: Asker, step: Exclude<HostedStep, HostedCall>): Promise<HostedAnswer> {
  const { action_id } = step;
  const { action } = await say({ ...asker, file: undefined }, { op: "read", action_id });
  if (action?.request?.executor !== "hosted")
    throw new Refusal("unknown_action", `There is no action ${action_id} for the agent ${asker.agent}.`);
  const skill = await findHosted(asker.platform, asker.projectId, { name: action.capability });
  // Leaving its file out doesn't free the agent of the one that it asked under.
  const asked = action.policy?.file === undefined ? undefined : { hash: action.policy.file };
  const opened = await openGate({ ...asker, file: asker.file ?? asked }, skill);
  const { gate, runner } = opened;
  if (step.op === "cancel") return answerOf(await gate.cancel(action_id, step.note));
  if (step.op === "resume")
    return answerAfter(opened, await gate.resume(action_id, { waitMs: step.wait_ms }, runner));
  const { result, verdict } = await gate.attend(action, runner);
  return { ...answerOf(result), verdict: action.status === "approved" ? verdict : "passed" };
}

export const listInput = z.object({ agent: agentId, stamp: shortText.optional() });

export const listSchema = z.object({
  stamp: z.string(),
  skills: z
    .array(z.object({ name: z.string(), description: z.string().optional() }))
    .describe("Empty if `stamp` is the one that was sent."),
});

const STAMP = `SELECT encode(sha256(convert_to(coalesce(string_agg(id || ' ' || revision, ',' ORDER BY id), ''), 'UTF8')), 'hex') AS stamp
  FROM skills WHERE project_id = $1 AND kind = 'hosted'`;

export const listHosted = agentOperation(
  async ({ platform: { db }, projectId }, input: z.infer<typeof listInput>): Promise<HostedList> => {
    const { stamp } = onlyRow(await db.sql<{ stamp: string }>(STAMP, [projectId]));
    if (stamp === input.stamp) return { stamp, skills: [] };
    const where = { projectId, kind: "hosted" };
    const rows = await db.prisma.skill.findMany({
      where,
      select: { definition: true },
      orderBy: { nameKey: "asc" },
    });
    const skills = rows.map(({ definition }) => {
      const { name, description } = JSON.parse(definition) as HostedDefinition;
      return { name, description: description?.slice(0, ROUTED_LENGTH) };
    });
    return { stamp, skills };
  },
);
