import { editedCall, revisionOf, type Action, type WorkingCopy } from "../../core/action/action.ts";
import { deadlineOf, requireCurrent } from "../../core/action/clock.ts";
import { unanswered, type Bench } from "../../core/action/judge.ts";
import { judgeEdit, review } from "../../core/action/review.ts";
import { advance, denial } from "../../core/action/step.ts";
import { after } from "../../core/gate/timing.ts";
import { MAX_NOTE_LENGTH } from "../../core/protocol/limits.ts";
import { snapshot } from "../../core/protocol/snapshot.ts";
import { isRefusal, messageOf } from "../../core/refusal.ts";
import type { LocalReviewer, ReviewAnswer, ReviewRequest } from "../review/reviewer.ts";

const MOST_REVISIONS = 20;

/** Runs a change to the book at the present time, and records its events. */
export type Transact = (change: (bench: Bench) => unknown) => Promise<unknown>;

export interface Hearing {
  reviewer: LocalReviewer;
  bench: Bench;
  action: Action;
  working: WorkingCopy;
  transact: Transact;
  /** Aborted when the action stops being pending. */
  signal: AbortSignal;
}

/** Gets one answer from a local reviewer and applies it. Anything but a valid answer in time fails closed. */
export async function conductReview(hearing: Hearing): Promise<void> {
  const { reviewer, bench, action, working, transact, signal } = hearing;
  const timer = after((deadlineOf(action) ?? 0) - Date.now() + 1, () => {
    void transact(({ book }) => requireCurrent(book, action.id));
  }).unref();
  signal.addEventListener("abort", () => clearTimeout(timer));

  const checkEdit = (args: object): string | undefined => {
    try {
      judgeEdit(bench, action, working, snapshot(args, "args"));
      return undefined;
    } catch (error) {
      return messageOf(error);
    }
  };
  try {
    const answer = await reviewer.review(requestOf(action, working), { signal, checkEdit });
    if (!signal.aborted) await transact((now) => apply(now, action, answer));
  } catch (error) {
    if (!signal.aborted) await transact((now) => fail(now, action.id, error));
  }
}

function requestOf({ id, agent, record }: Action, working: WorkingCopy): ReviewRequest {
  const call = editedCall(working);
  // A copy, so that a callback can change what runs only by answering with an edit.
  return structuredClone({
    action_id: id,
    agent,
    capability: call.capability,
    objective: call.objective,
    ...working.headline,
    args: call.args,
    context: call.context,
    facts: call.facts,
    secrets: call.secrets,
    placeholders: call.placeholders,
    run_id: record.request.run_id,
    on_behalf_of: record.request.on_behalf_of,
    reasons: unanswered(record.decision, record.approvals),
    risk_score: record.decision.risk_score,
    expires_at: record.expires_at ?? "",
    approved_by: (record.approvals ?? []).map(({ by }) => by.name),
  });
}

function apply(bench: Bench, shown: Action, answer: ReviewAnswer | undefined): void {
  if (typeof answer?.approved !== "boolean")
    throw new TypeError("its answer has no `approved: true` or `false`.");
  const action = requireCurrent(bench.book, shown.id);
  if (action.status !== "pending") return;
  // Each edit makes the other approvals lapse, so two reviewers could undo each other for ever.
  if (revisionOf(action) > MOST_REVISIONS)
    throw new Error(`the arguments were edited ${MOST_REVISIONS} times.`);
  const name =
    typeof answer.reviewer === "string" && answer.reviewer.trim() ? answer.reviewer.trim() : "reviewer";
  // Pawly knows no groups here: the request names them, and the reviewer service answers for them.
  review(
    bench,
    action,
    { id: name.toLowerCase(), name, speaksFor: () => true },
    {
      decision: answer.approved ? "approve" : "reject",
      note: typeof answer.note === "string" ? answer.note.slice(0, MAX_NOTE_LENGTH) : undefined,
      args: answer.approved ? snapshot(answer.args ?? undefined, "args") : undefined,
      revision: revisionOf(shown),
    },
  );
}

function fail({ book, rules }: Bench, actionId: string, error: unknown): void {
  const action = requireCurrent(book, actionId);
  if (action.status !== "pending") return;
  const code = isRefusal(error) && error.code === "edit_refused" ? error.code : "review_failed";
  const message = rules.shield.maskText(`The review gave no usable answer: ${messageOf(error)}`);
  book.freeKeys(actionId);
  advance(book, action, {
    type: "blocked",
    status: "blocked",
    data: { decision: denial({ code, message }) },
  });
}
