import { REVIEW_NEEDED } from "../action/propose.ts";
import type { Rules } from "../action/rules.ts";
import { isSimulation } from "../policy/constraints.ts";
import type { Proposal } from "../protocol/commands.ts";
import { Refusal } from "../refusal.ts";
import type { Draft } from "./draft.ts";
import { CANCELLED } from "./ending.ts";
import type { OpenCalls } from "./open-calls.ts";
import type { Authority, GateServices, Ruling } from "./services.ts";

/**
 * An answer can be lost on its way from a console. A call that isn't expected to open a review first asks that
 * none be opened, so that its failure is final. One that may have opened a review is marked as unanswered.
 */
export async function sendProposal(
  { authority, rules, open }: { authority: Authority; rules: Rules; open: OpenCalls },
  proposal: Proposal,
  draft: Draft,
): Promise<Ruling> {
  if (authority.mode === "local" || draft.executor === "hosted") return authority.ask(proposal);
  const { call } = proposal.request;
  const asks =
    !proposal.obstacle &&
    !isSimulation(call.constraints) &&
    rules.policy.decide(call, Date.now()).decision === "require_approval";
  if (asks) draft.repeats = open.find(draft)?.actionId;
  if (!asks || draft.repeats) {
    const ruling = await authority.ask({ ...proposal, no_review: true });
    if (ruling.error?.code !== REVIEW_NEEDED) return ruling;
  }
  const ruling = await authority.ask(proposal);
  if (ruling.unanswered) draft.unanswered = proposal;
  return ruling;
}

/** The earlier action that a proposal repeats, if any. With an obstacle, it can join one but opens none. */
export async function findJoined(
  { authority, newActionId }: GateServices,
  proposal: Proposal,
): Promise<string | undefined> {
  const action_id = newActionId();
  const obstacle = CANCELLED.error;
  const { action, error } = await authority.ask({ ...proposal, action_id, obstacle, wait_ms: undefined });
  if (error) throw new Refusal(error.code, error.message);
  return action?.id === action_id ? undefined : action?.id;
}
