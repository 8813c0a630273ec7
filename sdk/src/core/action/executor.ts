import { Refusal } from "../refusal.ts";
import type { Executor } from "./action.ts";

export function wrongExecutor(executor: Executor): Refusal {
  return new Refusal(
    "wrong_executor",
    executor === "hosted"
      ? "Only the console runs a hosted skill. Ask it through SkillService.cloud()."
      : `A ${executor} asked for this action, and only it can run it.`,
  );
}

/** No agent holds the claim on a hosted action, and the console never claims one that an agent worded. */
export function requireSide(executor: Executor, hosts = false): void {
  if ((executor === "hosted") !== hosts) throw wrongExecutor(executor);
}
