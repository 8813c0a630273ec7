import type { ActionView } from "../action/view.ts";
import type { Problem } from "../refusal.ts";
import type { Ending, Status } from "./result.ts";
import type { Authority } from "./services.ts";

const NO_REVIEWER =
  "No reviewer is set up. Pass `review: ReviewService.terminal()`, or use `PolicyService.cloud()` for the " +
  "console's queue.";

const WAS_ROLLED_BACK: Problem = {
  code: "rolled_back",
  message:
    "This call ran earlier, and its session was then rolled back. To run it again, use a new idempotency key.",
};

const NEXT_STEPS: Record<string, string> = {
  missing_pawprint:
    'Pass the path of a Pawprint, as in `new Pawly("./worker.yaml")` (`pawly init` writes one), or publish one ' +
    "in the console for a managed agent.",
  missing_api_key: "Create a project key on the console's Keys page, and set PAWLY_API_KEY to it.",
};

export const CANCELLED = {
  status: "cancelled",
  error: { code: "cancelled", message: "This call was cancelled before it ran." },
} as const satisfies Ending;

/** Why an approved action waits, when nothing more is known. */
const UNCLAIMED: Problem = { code: "not_claimed", message: "This call is approved." };

/** The ending of a call that will never start. */
export function refusedEnding(error: Problem): Ending {
  const next_step = NEXT_STEPS[error.code];
  if (next_step) return { status: "configuration_required", error, next_step };
  return { status: error.code === "unsupported_goal" ? "unsupported_goal" : "blocked", error };
}

/** The ending of a call that could not be taken further now, and whose action is or may be still open. */
export function heldEnding({ code, message }: Problem, actionId: string): Ending {
  if (NEXT_STEPS[code]) return refusedEnding({ code, message });
  return {
    status: "held",
    error: { code, message: `${message} The call has not started here, and may still run.` },
    next_step: `Call resume("${actionId}") or make the same call again to go on, or cancel("${actionId}") to withdraw it.`,
  };
}

/** The ending of a request about an existing action that was refused, which leaves the action as it was. */
export function unchangedEnding(error: Problem, actionId: string): Ending {
  const isMissing = error.code === "unknown_action" || error.code === "invalid_request";
  return isMissing ? refusedEnding(error) : heldEnding(error, actionId);
}

/** The ending for a caller that did not run the action itself. */
export function recordedEnding(action: ActionView, authority: Authority): Ending {
  const { status, decision, outcome, answer } = action;
  const note = answer?.note ? ` Note: ${answer.note}` : "";
  const end = (shown: Status, message: string): Ending => ({
    status: shown,
    error: { code: shown, message },
  });
  switch (status) {
    case "completed":
    case "released":
      if (action.undo) return { status: "blocked", error: WAS_ROLLED_BACK, copy: true };
      return { status: "completed", result: outcome?.withheld ? undefined : outcome?.result, copy: true };
    case "failed": {
      const settled = { code: "did_not_happen", message: `A person found that this did not happen.${note}` };
      return { status, error: outcome?.status === "failed" ? outcome.error : settled, copy: true };
    }
    case "approved":
      return heldEnding(UNCLAIMED, action.id);
    case "pending": {
      const link = authority.mode === "cloud" ? authority.linkTo(action.id, "reviews") : undefined;
      const resume = `Once it is answered${link ? ` at ${link}` : ""}, call resume("${action.id}").`;
      return {
        ...end("needs_review", `${decision.message} It has not run yet.`),
        next_step: authority.mode === "local" && authority.reviewWaitMs === 0 ? NO_REVIEWER : resume,
      };
    }
    case "simulated":
      return decision.decision === "allow"
        ? { status }
        : end("needs_review", `${decision.message} This was a simulation, so nobody was asked.`);
    case "blocked":
    case "unsupported_goal":
      return { status, error: { code: decision.reason_codes[0] ?? status, message: decision.message } };
    case "rejected":
      return end(
        status,
        `A reviewer rejected this call. Do not try it again unchanged, unless the user asks you to.${note}`,
      );
    case "expired":
      return end(status, "The review expired before this call could run.");
    case "cancelled":
      return end(status, CANCELLED.error.message + note);
    case "running":
      return end(status, "Another caller is running this action. Do not start it again.");
    case "in_doubt":
      return end(
        status,
        "This call started, but its outcome is unknown. Do not try it again: a person must check.",
      );
  }
}
