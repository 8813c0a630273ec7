import { z } from "zod";
import { operation, personOf, type ProjectScope } from "@/lib/access/scope.ts";
import { recordChange } from "@/lib/ledger/record-change.ts";
import { agentId, fields } from "@/lib/platform/fields.ts";
import { attempt, Refusal } from "@/sdk/src/core/refusal.ts";
import { draftFields, readDraft, type Draft } from "../draft.ts";
import { requireHosted } from "../store.ts";
import { answerOf, answerSchema } from "./agent-steps.ts";
import { buildRequest } from "./build-request.ts";
import { openGate } from "./console-gate.ts";
import { hostedOf } from "./find-hosted.ts";
import { HostedSkill } from "./hosted-skill.ts";

export const testInput = z.strictObject({
  agent: agentId.describe("Whose published Pawprint decides."),
  args: fields("args").prefault({}),
});
type Trial = z.infer<typeof testInput>;

export const draftTestInput = testInput.extend(draftFields);

export const testSchema = answerSchema.extend({
  request: z
    .object({
      method: z.string(),
      url: z.string(),
      headers: z.record(z.string(), z.string()),
      body: z.string().optional(),
    })
    .optional()
    .describe("Without the credential. If the call didn't run, what it would send."),
  sent: z.boolean().describe("Whether this test tried to send it."),
  reply_status: z.int().optional(),
});
export type TestResult = z.infer<typeof testSchema>;

export const testSkill = operation(
  "skills:manage",
  async (scope: ProjectScope, input: Trial & { skill_id: string }) =>
    test(scope, hostedOf(scope.platform, await requireHosted(scope, input.skill_id)), input),
);

/** For a skill that has not been added. Nothing of its credential is kept. */
export const testDraft = operation("skills:manage", async (scope: ProjectScope, input: Trial & Draft) => {
  const { definition, credential } = readDraft(scope.platform, input);
  return test(scope, new HostedSkill(scope.platform, definition, credential), input);
});

/** A real call, as the agent's would be. After a review, the same test again is what runs it. */
async function test(scope: ProjectScope, skill: HostedSkill, { agent, args }: Trial): Promise<TestResult> {
  const { platform, project } = scope;
  const { gate, runner } = await openGate({ platform, projectId: project.id, agent }, skill, { args });
  const result = await gate.pass(
    { capability: skill.name, args, context: { tested_by: scope.user.email } },
    runner,
  );
  const { actionId = "" } = result;
  // An agent could write that context too. Only a person's test has this event.
  const data = { name: skill.name, agent, action_id: actionId };
  await platform.db.transaction((tx) =>
    recordChange(tx, project.id, { type: "skill_tested", actor: personOf(scope), data }),
  );
  const request =
    skill.exchange?.request ?? attempt(() => buildRequest(skill.definition, { args, actionId }));
  return {
    ...answerOf(result),
    request: request instanceof Refusal ? undefined : request,
    sent: skill.exchange !== undefined,
    reply_status: skill.exchange?.status,
  };
}
