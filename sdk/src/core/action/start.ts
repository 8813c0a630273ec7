import type { Lease } from "../protocol/commands.ts";
import type { Problem } from "../refusal.ts";
import type { Executor } from "./action.ts";
import type { Book } from "./book.ts";
import type { Step } from "./step.ts";

export const PAUSED: Problem = {
  code: "paused",
  message: "A person has paused this agent, so nothing can start. Don't try again until it is resumed.",
};

/** The step into `running`. A hook's tool runs out of sight, so no lease or outcome can follow. */
export function startStep<Data extends Step["data"]>(
  book: Book,
  executor: Executor,
  { token, lease_ms }: Lease,
  data: Data,
): Step & { data: Data } {
  const claim = { token, lease_ms, lease_ends: book.now + lease_ms };
  return executor === "hook"
    ? { type: "released", status: "released", claim, data }
    : { type: "started", status: "running", claim, data };
}
