"use client";
import { useMemo, useState, type ReactNode } from "react";
import { FieldName } from "@/components/actions/json-value.tsx";
import { secretsIn } from "@/components/actions/secrets.ts";
import { STATUSES } from "@/components/actions/status.tsx";
import { ValueChange } from "@/components/actions/value-change.tsx";
import { useDraft } from "@/components/reviews/drafts.ts";
import { counted } from "@/components/ui/counted.ts";
import { FormDialog } from "@/components/ui/dialog.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import { Section } from "@/components/ui/page.tsx";
import { Row, Rows } from "@/components/ui/rows.tsx";
import { EditControl } from "./edit-control.tsx";
import { editFields, readTyped, untouched, type Typed } from "./edit-fields.ts";
import type { AnswerDialogProps } from "./use-answer.ts";

export function EditDialog({ review, answer, ...dialog }: AnswerDialogProps): ReactNode {
  const { action_id, args, input_schemas, revision, status } = review;
  // Only what was touched is kept, so every other field follows the request and is never sent.
  const [draft, setDraft] = useDraft(action_id, "edit", new Map<string, Typed>());
  const [firstRevision] = useState(revision);
  const fields = useMemo(
    () => (dialog.open ? editFields(args, input_schemas) : []),
    [dialog.open, args, input_schemas],
  );
  const secrets = secretsIn(review.secrets, "args");
  const states = fields.map((field) => {
    const typed = draft.get(field.name);
    return { field, typed: typed ?? untouched(field), ...(typed && readTyped(field, typed)) };
  });
  const changes = states.flatMap(({ field: { name, value: before }, value }) =>
    value === undefined ? [] : [{ name, before, value }],
  );

  const submit = async (): Promise<void> => {
    const faulty = states.find(({ fault }) => fault);
    if (faulty) throw new Error(`${faulty.field.name}: ${faulty.fault}`);
    if (changes.length === 0)
      throw new Error("Nothing is changed yet. To approve it as it is, close this and approve.");
    await answer({
      decision: "approve",
      args: Object.fromEntries(changes.map(({ name, value }) => [name, value])),
    });
    setDraft(new Map());
  };
  return (
    <FormDialog
      {...dialog}
      wide
      sticky
      title="Edit, then approve"
      description="Your values are checked against the Pawprint again, and the agent is told what changed."
      submit={
        changes.length > 0 ? `Approve with ${counted(changes.length, "change")}` : "Approve with changes"
      }
      onSubmit={submit}
    >
      {states.map(({ field, typed, fault }) => (
        <EditControl
          key={field.name}
          field={field}
          typed={typed}
          fault={fault}
          locked={secretsIn(secrets, field.name).length > 0}
          onChange={(next) => setDraft(new Map(draft).set(field.name, next))}
        />
      ))}
      {fields.length === 0 && <Notice>This call has no arguments to edit.</Notice>}
      {changes.length > 0 && (
        <Section title="Changes">
          <Rows>
            {changes.map(({ name, before, value }) => (
              <Row key={name} label={<FieldName name={name} secrets={[]} />}>
                <ValueChange from={before} to={value} />
              </Row>
            ))}
          </Rows>
        </Section>
      )}
      {(status !== "pending" || revision !== firstRevision) && (
        <Notice tone="warn" role="status">
          {status === "pending"
            ? "The arguments were edited meanwhile. What you typed is kept, and the other fields show their new values."
            : `This request no longer waits for review: it is ${STATUSES[status].label.toLowerCase()}.`}
        </Notice>
      )}
    </FormDialog>
  );
}
