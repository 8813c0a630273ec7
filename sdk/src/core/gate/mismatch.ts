import type { Rules } from "../action/rules.ts";
import type { Call } from "../call.ts";
import type { Problem } from "../refusal.ts";
import type { Skill } from "./services.ts";

/** Why the arguments don't fit the Pawprint's schema or the skill's own. It sees them with their secrets. */
export async function findMismatch(call: Call, skill: Skill, rules: Rules): Promise<Problem | undefined> {
  const message =
    rules.policy.checkArguments(call.capability, call.args) ?? (await skill.checkInput?.(call.args));
  return message === undefined ? undefined : { code: "invalid_arguments", message };
}
