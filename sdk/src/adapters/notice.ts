import type { ActionResult } from "../core/gate/result.ts";
import { messageOf } from "../core/refusal.ts";

/** The code of an approval whose edit the tool's own schema refuses. */
export const INVALID_EDIT = "invalid_edit";

export const HOW_TO_GO_ON =
  "Tell the user that it is on hold. Later, the same call with the same arguments goes on with it, and runs it once.";

/** What a model must be told of a call besides its result. Undefined if it simply ran as it was asked. */
export function noticeOf(result: ActionResult): string | undefined {
  const { status, actionReceipt } = result;
  const { copy, review, skills } = actionReceipt;
  if (status !== "completed" && status !== "failed") return whyNoResult(result);
  const sentences = [
    review?.edits && editNotice(review.edits),
    review?.note && `The reviewer's note: ${review.note}`,
    copy && "This call already ran, and was not run again.",
    ...skills.alerts.map(({ message }) => message),
    status === "failed" && `The tool failed: ${result.error?.message}`,
  ];
  return sentences.filter(Boolean).join(" ") || undefined;
}

export function editNotice(edits: object): string {
  return (
    `A reviewer changed this call before it ran, setting ${JSON.stringify(edits)}. That decision ` +
    "is final: report the changed values, and do not call again with the original ones."
  );
}

/** A notice and a result as one text. */
export function withResult(notice: string | undefined, result: unknown): string {
  return [notice, typeof result === "string" ? result : jsonOf(result)].filter(Boolean).join("\n\n");
}

/** The tool has run by now, so a result that JSON can't hold must not look like a failure. */
export function jsonOf(result: unknown): string | undefined {
  try {
    return JSON.stringify(result);
  } catch (error) {
    return JSON.stringify(`The tool ran, but its result can't be shown as JSON: ${messageOf(error)}`);
  }
}

function whyNoResult({ status, error, actionReceipt }: ActionResult): string {
  const { review, next_step } = actionReceipt;
  const why = error?.message;
  switch (status) {
    case "needs_review":
      return review?.url
        ? `${why} It is pending at ${review.url}. Tell the user, and go on with something else. Once it is ` +
            "approved, the same call with the same arguments runs it, once."
        : `${why} Tell the user that it needs a person's approval.`;
    case "held":
      return `${why} ${HOW_TO_GO_ON}`;
    case "simulated":
      return "This was a simulation: the call is allowed, but it did not run.";
    case "running":
    case "in_doubt":
      return `${why}`;
    case "configuration_required":
      return `This call did not run. ${why} ${next_step}`;
    default:
      return `This call did not run. ${why}`;
  }
}
