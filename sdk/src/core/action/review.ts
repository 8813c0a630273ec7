import { canonicalJson, type JsonObject } from "../json.ts";
import type { Decision, Reason } from "../policy/decision.ts";
import { snapshot } from "../protocol/snapshot.ts";
import { Refusal } from "../refusal.ts";
import { placeholdersIn } from "../shield/placeholders.ts";
import { editedCall, revisionOf, type Action, type Answer, type Person, type WorkingCopy } from "./action.ts";
import { earlierExpiry } from "./claim.ts";
import { judge, unanswered, type Bench } from "./judge.ts";
import { answerableBy, mayAnswer, newlyAnswerableBy, type Reviewer } from "./standing.ts";
import { advance } from "./step.ts";

export interface Verdict {
  decision: "approve" | "reject";
  note?: string;
  /** The top-level arguments to replace. */
  args?: JsonObject;
  /** The revision of the arguments that the reviewer saw. */
  revision: number;
  /** The version of the action that they saw, which also pins the reasons and the facts. */
  version?: number;
}

/** Applies one person's answer to a pending action. A refused answer changes nothing. */
export function review(bench: Bench, action: Action, reviewer: Reviewer, verdict: Verdict): Action {
  const { book, rules } = bench;
  const working = requireReviewable(action, verdict);
  const { capability } = working.call;
  const by = { id: reviewer.id, name: reviewer.name };
  const note = verdict.note ? rules.protectNote(capability, verdict.note) : undefined;
  const answer: Answer = { by, note };
  if (verdict.decision === "reject") {
    return advance(book, action, { type: "rejected", status: "rejected", actor: by, data: { answer } });
  }

  answerableBy(action, reviewer);
  const edit = judgeEdit(bench, action, working, verdict.args);
  if (!edit) return approve(bench, action, answer, by, newlyAnswerableBy(action, reviewer));

  const { edits, decision } = edit;
  const edited = { ...rules.workingCopy(working.call, edits), stale_facts: working.call.facts !== undefined };
  const call = editedCall(edited);
  const revised = advance(book, action, {
    type: "edited",
    status: "pending",
    actor: by,
    working: edited,
    data: {
      revision: revisionOf(action) + 1,
      edits: rules.protectEdits(capability, edits),
      headline: rules.recordedHeadline(call),
      decision,
      policy: rules.versions,
      approvals: [],
      expires_at: earlierExpiry(book, action, decision.expires_after_ms),
    },
  });
  // The editor answers for what they saw and for what follows from their own values, but not for a limit that
  // has filled up unseen.
  const foreseen = [
    ...action.record.decision.reasons,
    ...rules.decide(call, Date.parse(action.created_at)).reasons,
  ];
  const covered = unanswered(decision).filter(
    (reason) => mayAnswer(action.record, reviewer, reason) && foreseen.some(({ key }) => key === reason.key),
  );
  return approve(bench, revised, answer, by, covered);
}

/** What an edit would make of the call, or undefined if it changes nothing. Throws if it is refused. */
export function judgeEdit(
  bench: Bench,
  action: Action,
  working: WorkingCopy,
  args: JsonObject | undefined,
): { edits: JsonObject; decision: Decision } | undefined {
  const changed = changedFields(working, args);
  if (!changed) return undefined;
  const edits = { ...working.edits, ...changed };
  const call = editedCall({ call: working.call, edits });
  const decision = judge(
    bench,
    { ...call, args: snapshot(call.args, "args") },
    Date.parse(action.created_at),
  );
  if (decision.decision === "deny")
    throw new Refusal("edit_refused", `The edit is refused. ${decision.message}`);
  // The decision forgives a fault that a masked secret may have caused. One that the edit brings is its own.
  const faultOf = (args: JsonObject): string | undefined =>
    bench.rules.policy.checkArguments(call.capability, args);
  const fault = call.secrets && faultOf(call.args);
  if (fault && fault !== faultOf(editedCall(working).args))
    throw new Refusal("edit_refused", `The edit is refused. ${fault}`);
  return { edits, decision };
}

export function requireReviewable(action: Action, verdict: Verdict): WorkingCopy {
  const { status, working, record } = action;
  if (status !== "pending") {
    const who = record.answer?.by ? ` The last answer came from ${record.answer.by.name}.` : "";
    throw new Refusal(
      "already_decided",
      `This request no longer waits for review: it is ${status.replace("_", " ")}.${who}`,
    );
  }
  if (!working) {
    throw new Refusal(
      "not_reviewable",
      "This request was decided under local policy, so it is reviewed there.",
    );
  }
  if (verdict.revision !== revisionOf(action) || (verdict.version ?? Infinity) < (action.asked ?? 0)) {
    throw new Refusal(
      "stale_revision",
      `This request changed after you saw it (its arguments are at revision ${revisionOf(action)}). Look again.`,
    );
  }
  return working;
}

function changedFields(working: WorkingCopy, args: JsonObject = {}): JsonObject | undefined {
  const shown = editedCall(working).args;
  const changed = Object.entries(args).filter(
    ([field, value]) => !Object.hasOwn(shown, field) || canonicalJson(value) !== canonicalJson(shown[field]),
  );
  for (const [field, value] of changed) {
    if (working.call.secrets?.some(({ path }) => path[0] === "args" && path[1] === field)) {
      throw new Refusal("edit_refused", `args.${field} holds a masked secret, so it can't be edited.`);
    }
    const had = new Set(Object.hasOwn(shown, field) ? placeholdersIn([field, shown[field] ?? null]) : []);
    const added = placeholdersIn([field, value]).find((text) => !had.has(text));
    if (added) {
      throw new Refusal(
        "edit_refused",
        `The edit puts the placeholder ${added} into args.${field}. Pawly never puts the hidden value back, so give the value itself.`,
      );
    }
  }
  return changed.length > 0 ? Object.fromEntries(changed) : undefined;
}

function approve({ book }: Bench, action: Action, answer: Answer, by: Person, reasons: Reason[]): Action {
  const approval = { by, revision: revisionOf(action), covers: reasons.map(({ key }) => key) };
  const approvals = [...(action.record.approvals ?? []), approval];
  const common = { actor: by, data: { approvals, answer } };
  return unanswered(action.record.decision, approvals).length === 0
    ? advance(book, action, { ...common, type: "approved", status: "approved" })
    : advance(book, action, { ...common, type: "approval_added", status: "pending" });
}
