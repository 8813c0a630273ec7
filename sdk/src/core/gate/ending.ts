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

/** The ending of a call that Pawly itself could not take further. */
export function refusedEnding(error: Problem): Ending {
  const next_step = NEXT_STEPS[error.code];
  if (next_step) return { status: "configuration_required", error, next_step };
  return { status: error.code === "unsupported_goal" ? "unsupported_goal" : "blocked", error };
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
    case "pending":
    case "approved": {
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
      return end(status, `A reviewer rejected this call. Do not try it again unchanged.${note}`);
    case "expired":
      return end(status, "The review expired before this call could run.");
    case "cancelled":
      return end(status, `This call was cancelled before it ran.${note}`);
    case "running":
      return end(status, "Another caller is running this action. Do not start it again.");
    case "in_doubt":
      return end(
        status,
        "This call started, but its outcome is unknown. Do not try it again: a person must check.",
      );
  }
}
