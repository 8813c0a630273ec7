"use client";
import { useEffect, useState, type ReactNode } from "react";
import { ActionAlerts } from "@/components/actions/action-alerts.tsx";
import { Headline } from "@/components/actions/headline.tsx";
import { hasFewFields, RawJson } from "@/components/actions/json-value.tsx";
import { marksIn } from "@/components/actions/secrets.ts";
import { StatusBadge } from "@/components/actions/status.tsx";
import { FieldRows, hasFields } from "@/components/actions/value-section.tsx";
import { get, send } from "@/components/data/api.ts";
import { projectApi } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { counted } from "@/components/ui/counted.ts";
import { FormDialog } from "@/components/ui/dialog.tsx";
import { Field } from "@/components/ui/field.tsx";
import { ErrorNotice, Notice } from "@/components/ui/notice.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { BulkResult } from "@/lib/reviews/decide.ts";
import type { ReviewDetail } from "@/lib/reviews/get-review.ts";
import { MAX_NOTE_LENGTH } from "@/sdk/src/core/protocol/limits.ts";
import { messageOf } from "@/sdk/src/core/refusal.ts";
import type { Verdict } from "./use-answer.ts";

const VERBS = {
  approve: { verb: "Approve", done: "approved" },
  reject: { verb: "Reject", done: "rejected" },
};

interface BulkDialogProps {
  decision: Verdict;
  ids: string[];
  onClose: () => void;
  /** With those that have left the queue. */
  onDecided: (ids: string[]) => void;
}

/** The requests are read once, when it opens. What it shows is what it sends, whatever happens meanwhile. */
export function BulkDialog({ decision, ids, onClose, onDecided }: BulkDialogProps): ReactNode {
  const projectId = useWorkspace().project.id;
  const [covered, setCovered] = useState<ReviewDetail[]>();
  const [error, setError] = useState<string>();
  useEffect(() => {
    const stopper = new AbortController();
    Promise.all(
      ids.map((id) => get<ReviewDetail>(projectApi(projectId, "reviews", id), stopper.signal)),
    ).then(setCovered, (thrown: unknown) => stopper.signal.aborted || setError(messageOf(thrown)));
    return () => stopper.abort();
  }, [projectId, ids]);

  const { verb, done } = VERBS[decision];
  const submit = async (note: string): Promise<ReactNode> => {
    if (!covered) throw new Error("Nothing was decided: the requests aren't on screen yet.");
    const items = covered.map(({ action_id, revision, version }) => ({ action_id, revision, version }));
    const result = await send<BulkResult>("POST", projectApi(projectId, "decisions"), {
      decision,
      note,
      items,
    });
    onDecided(
      result.items.flatMap(({ action_id, status }) => (status && status !== "pending" ? action_id : [])),
    );
    return <Report done={done} covered={covered} result={result} />;
  };
  const label = `${verb} ${counted(ids.length, "request")}`;
  return (
    <FormDialog
      open
      onOpenChange={(open) => open || onClose()}
      wide
      sticky
      title={label}
      description="Only these, with the arguments shown here. One that has changed since is left undecided."
      submit={label}
      look={decision === "reject" ? "danger" : "primary"}
      onSubmit={(field) => submit(field("note"))}
    >
      <ol
        aria-label="Covered requests"
        tabIndex={0}
        className="max-h-[52dvh] space-y-4 overflow-y-auto rounded-lg border bg-canvas p-3"
      >
        {covered?.map((review) => <Covered key={review.action_id} review={review} />) ?? (
          <li className="text-muted">Reading the requests…</li>
        )}
      </ol>
      <ErrorNotice message={error} />
      <Field
        label="Note for the agents (optional)"
        name="note"
        maxLength={MAX_NOTE_LENGTH}
        autoComplete="off"
      />
    </FormDialog>
  );
}

function Covered({ review }: { review: ReviewDetail }): ReactNode {
  const { agent, capability, status, args } = review;
  return (
    <li className="space-y-1.5 wrap-anywhere">
      <p className="flex flex-wrap items-baseline gap-x-2">
        <span className="font-medium">
          <Headline receipt={review} />
        </span>
        <span className="text-xs text-muted">
          <VisibleText text={`${agent} · ${capability}`} />
        </span>
        {status !== "pending" && <StatusBadge status={status} />}
      </p>
      <ActionAlerts receipt={review} />
      {hasFields(args) && hasFewFields(args) ? (
        <FieldRows fields={args} secrets={marksIn(review, "args")} />
      ) : (
        <RawJson value={args} />
      )}
    </li>
  );
}

function Report({
  done,
  covered,
  result: { items },
}: {
  done: string;
  covered: ReviewDetail[];
  result: BulkResult;
}): ReactNode {
  const refused = covered.flatMap((review) => {
    const { error } = items.find(({ action_id }) => action_id === review.action_id) ?? {};
    return error ? [{ review, error }] : [];
  });
  const waiting = items.filter(({ status }) => status === "pending").length;
  return (
    <>
      <Notice tone={refused.length > 0 ? "warn" : "good"} role="status">
        You {done} {counted(items.length - refused.length, "request")}.
        {waiting > 0 && ` Another approval is still needed for ${waiting}.`}
        {refused.length > 0 && ` ${refused.length} could not be decided.`}
      </Notice>
      {refused.length > 0 && (
        <ul aria-label="Not decided" className="card divide-y wrap-anywhere *:px-3 *:py-2">
          {refused.map(({ review, error }) => (
            <li key={review.action_id}>
              <p className="font-medium">
                <Headline receipt={review} />
              </p>
              <VisibleText text={error.message} />
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
