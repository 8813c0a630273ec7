"use client";
import { useMemo, useState, type ReactNode } from "react";
import { secretsIn } from "@/components/actions/secrets.ts";
import type { AnswerDialogProps } from "@/components/reviews/decisions/use-answer.ts";
import { counted } from "@/components/ui/counted.ts";
import { FormDialog } from "@/components/ui/dialog.tsx";
import { Field, SelectField, TextField } from "@/components/ui/field.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import { boundedFields, conditionOf } from "./bounds.ts";

/** Past this many arguments, only a written condition is practical. */
const MOST_FIELDS = 30;

export function GrantDialog({ review, answer, ...dialog }: AnswerDialogProps): ReactNode {
  const { args, secrets, agent, capability } = review;
  const fields = useMemo(
    () => (dialog.open ? boundedFields(args, secretsIn(secrets, "args")) : []),
    [dialog.open, args, secrets],
  );
  const [picked, setPicked] = useState(new Map<string, string>());
  const [ownCondition, setOwnCondition] = useState<string>();
  const [minutes, setMinutes] = useState("60");
  const [uses, setUses] = useState("20");
  const written = ownCondition ?? (fields.length > MOST_FIELDS ? "" : undefined);
  const bounds = fields.map(
    ({ name, choices, suggested }) => choices.find(({ words }) => words === picked.get(name)) ?? suggested,
  );
  const condition =
    written ??
    conditionOf(
      fields.map(({ name }) => name),
      bounds,
    );
  const inWords = fields.map(({ name }, place) => `${name} is ${bounds[place]?.words ?? "…"}`);

  return (
    <FormDialog
      {...dialog}
      wide
      sticky
      title="Approve, and allow the like"
      description="A grant stands in for your approval of later calls. It never passes a limit or a “never” rule."
      submit="Approve and allow"
      onSubmit={() =>
        answer({
          decision: "approve",
          grant: { condition, minutes: Number(minutes), max_uses: Number(uses) },
        })
      }
    >
      <div className="grid grid-cols-1 gap-4 sm:grid-cols-2">
        {written === undefined &&
          fields.map(({ name, choices, suggested }, place) => (
            <SelectField
              key={name}
              label={<VisibleText text={name} />}
              hint={!suggested && "It is masked or too long, so a grant can't hold it to this value."}
              required
              value={bounds[place]?.words ?? ""}
              onChange={({ target }) => setPicked(new Map(picked).set(name, target.value))}
            >
              {!suggested && <option value="">Choose…</option>}
              {choices.map(({ words }) => (
                <option key={words} value={words}>
                  {words}
                </option>
              ))}
            </SelectField>
          ))}
      </div>
      <TextField
        label="Condition"
        hint={
          <>
            As in a Pawprint's “when”. It must hold for this call.{" "}
            {ownCondition !== undefined && (
              <button type="button" className="link" onClick={() => setOwnCondition(undefined)}>
                Back to the suggestion
              </button>
            )}
          </>
        }
        required
        value={condition}
        onChange={({ target }) => setOwnCondition(target.value)}
      />
      <div className="grid grid-cols-2 gap-4">
        <Field
          label="Minutes"
          type="number"
          required
          min={1}
          max={1_440}
          value={minutes}
          onChange={({ target }) => setMinutes(target.value)}
        />
        <Field
          label="Most calls"
          type="number"
          required
          min={1}
          max={10_000}
          value={uses}
          onChange={({ target }) => setUses(target.value)}
        />
      </div>
      <Notice tone="accent" role="status">
        For {counted(Number(minutes), "minute")}, <VisibleText text={agent} /> may run{" "}
        <VisibleText text={capability} /> up to {counted(Number(uses), "more time")} without review, when{" "}
        {written === undefined ? (
          <VisibleText text={new Intl.ListFormat("en").format([...inWords, "it has no other arguments"])} />
        ) : (
          "your condition holds"
        )}
        .
      </Notice>
    </FormDialog>
  );
}
