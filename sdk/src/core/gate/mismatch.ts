import type { Rules } from "../action/rules.ts";
import type { Call } from "../call.ts";
import type { Problem } from "../refusal.ts";
import type { Skill } from "./services.ts";

/** Why the arguments don't fit the Pawprint's schema or the skill's own. It sees them with their secrets. */
export async function findMismatch(
  { capability, args, context, objective }: Call,
  routed: boolean,
  skill: Skill,
  rules: Rules,
): Promise<Problem | undefined> {
  let message = rules.policy.checkArguments(capability, args);
  if (message === undefined && skill.checkInput) {
    message = await skill.checkInput(args, context);
    // A routed skill gets the goal among its arguments, and its schema may or may not list that.
    if (message && routed && !(await skill.checkInput({ objective: objective ?? "", ...args }, context)))
      return undefined;
  }
  return message === undefined ? undefined : { code: "invalid_arguments", message };
}
