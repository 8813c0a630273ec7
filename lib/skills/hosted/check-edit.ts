import type { ProjectScope } from "@/lib/access/scope.ts";
import { findAction } from "@/lib/actions/find-action.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { editedCall } from "@/sdk/src/core/action/action.ts";
import type { JsonObject } from "@/sdk/src/core/json.ts";
import { attempt, Refusal } from "@/sdk/src/core/refusal.ts";
import { buildRequest } from "./build-request.ts";
import { findHosted } from "./find-hosted.ts";

/** Tells a reviewer now what would otherwise only stop the call at its claim. */
export async function checkHostedEdit(
  scope: ProjectScope,
  actionId: string,
  edits: JsonObject,
): Promise<void> {
  const { record, working } = await findAction(scope, actionId);
  if (record.request.executor !== "hosted" || !working) return;
  const { capability, args, secrets } = editedCall(working);
  const skill = await findHosted(scope.platform, scope.project.id, { name: capability });
  const values = { args: { ...args, ...edits }, actionId };
  const built = skill && attempt(() => buildRequest(skill.definition, values, secrets));
  if (built instanceof Refusal) refuse("edit_refused", built.message);
}
