import { z } from "zod";
import { pinnedOperation } from "@/lib/access/scope.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { fields } from "@/lib/platform/fields.ts";
import type { ActionResult } from "@/sdk/src/core/gate/result.ts";
import { TIMED_OUT, within } from "@/sdk/src/core/gate/timing.ts";
import type { JsonObject } from "@/sdk/src/core/json.ts";
import type { HostedAnswer } from "@/sdk/src/core/protocol/hosted.ts";
import { answerOf, refuseUnknownSkill, shortText } from "./agent-steps.ts";
import { openGate } from "./console-gate.ts";
import { findHosted } from "./find-hosted.ts";
import type { HostedSkill } from "./hosted-skill.ts";
import { placeholdersIn } from "./template.ts";

/** The Python client waits 15 seconds, and a timeout would look to it as if nothing had run. */
const ANSWER_WITHIN_MS = 13_000;

export const callInput = z.object({
  input: fields("input").nullable(),
  context: fields("context").nullish(),
  idempotency_key: shortText.min(1).optional().describe("A repeat with the same key never runs again."),
  run_id: shortText.optional(),
  on_behalf_of: shortText.optional(),
});

/** Its callers take any 200 for success, so all else is an error, and none of them one that proxies retry. */
export const callById = pinnedOperation<z.infer<typeof callInput> & { skill_id: string }, HostedAnswer>(
  async ({ platform, projectId }, input) => {
    const { agent, skill_id } = input;
    const skill =
      (await findHosted(platform, projectId, { id: skill_id, name: skill_id })) ?? refuseUnknownSkill();
    const { args, objective } = splitGoal(skill, input.input ?? {});
    const { gate, runner, seen } = await openGate({ platform, projectId, agent }, skill, { args });
    const request = {
      capability: skill.name,
      objective,
      args,
      context: input.context ?? {},
      idempotencyKey: input.idempotency_key,
      runId: input.run_id,
      onBehalfOf: input.on_behalf_of,
    };
    const result = await within(ANSWER_WITHIN_MS, gate.pass(request, runner));
    if (result === TIMED_OUT)
      refuse(
        "running",
        `The call is still running. Do not start it again. Action: ${seen.action?.id ?? "not yet known"}.`,
      );
    return result.status === "completed" ? answerOf(result) : refuseFor(result);
  },
);

/** The Python client puts a routed call's goal among its arguments, whether or not the skill takes one. */
function splitGoal({ definition }: HostedSkill, input: JsonObject): { args: JsonObject; objective?: string } {
  const { objective, ...args } = input;
  if (typeof objective !== "string") return { args: input };
  const isTaken = placeholdersIn(definition.request).some(
    ({ path }) => path === "args" || path === "args.objective",
  );
  return { args: isTaken ? input : args, objective };
}

function refuseFor({ status, error, actionId, actionReceipt }: ActionResult): never {
  const message = `${error?.message} Action: ${actionId}.`;
  if (status === "needs_review")
    refuse(
      status,
      `${message} Once it is approved at ${actionReceipt.review?.url}, send the same call again.`,
    );
  if (status === "held") refuse(status, `${message} Send the same call again to go on.`);
  if (status === "running" || status === "in_doubt") refuse(status, message);
  if (status === "failed") refuse("skill_failed", message);
  return refuse(error?.code === "invalid_arguments" ? error.code : "call_refused", message);
}
