import { useEffect, useId, useState, type ReactNode } from "react";
import { ask } from "@/components/pawprints/analysis/analyst.ts";
import type { Analysed } from "@/components/pawprints/analysis/use-analysis.ts";
import { Field, TextField } from "@/components/ui/field.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { PawprintView } from "@/lib/pawprints/agents.ts";
import type { Tried } from "@/lib/pawprints/examine.ts";
import { messageOf } from "@/sdk/src/core/refusal.ts";
import { EMPTY_FORM, formOf, questionIn, type CallForm } from "./call-form.ts";
import type { ShowLine } from "./line-button.tsx";
import { PastCalls } from "./past-calls.tsx";
import { TriedCall } from "./tried-call.tsx";

interface TryCallProps {
  view: PawprintView;
  analysed: Analysed;
  onShow: ShowLine;
}

/** The answer follows both the form and the text, with nothing to press. */
export function TryCall({ view, analysed: { source, errors, outline }, onShow }: TryCallProps): ReactNode {
  const [form, setForm] = useState(EMPTY_FORM);
  const [answer, setAnswer] = useState<{ tried?: Tried; problem?: string }>({});
  const names = useId();
  const file = view.file?.source;
  const isValid = errors.length === 0;
  useEffect(() => {
    let isCurrent = true;
    const decide = async (): Promise<Tried | undefined> => {
      const question = questionIn(form);
      if (question && !isValid) throw new Error("Fix the errors in the text to see its decision.");
      return question && ask("tryCall", question, source, file);
    };
    decide().then(
      (tried) => isCurrent && setAnswer({ tried }),
      (error: unknown) => isCurrent && setAnswer({ problem: messageOf(error) }),
    );
    return () => void (isCurrent = false);
  }, [form, source, file, isValid]);

  const bind = (
    name: Exclude<keyof CallForm, "receipt">,
  ): { value: string; onChange: (event: { target: { value: string } }) => void } => ({
    value: form[name],
    onChange: ({ target }) => setForm({ ...form, [name]: target.value }),
  });
  return (
    <div className="space-y-4">
      <PastCalls
        agent={view.agent}
        picked={form.receipt}
        onPick={(receipt) => setForm(receipt ? formOf(receipt) : EMPTY_FORM)}
      />
      <div className="grid grid-cols-1 gap-4 sm:grid-cols-2">
        <Field label="Goal" placeholder="refund order 123" {...bind("objective")} />
        <Field
          label="Capability"
          placeholder="Picked for the goal"
          list={names}
          autoComplete="off"
          autoCapitalize="none"
          {...bind("capability")}
        />
      </div>
      <datalist id={names}>
        {outline?.vocabulary.map(({ name }) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <TextField label="Arguments" placeholder='{ "amount": 40 }' {...bind("args")} />
      <details>
        <summary className="cursor-pointer text-muted">Facts, context and constraints</summary>
        <div className="mt-3 space-y-3">
          <TextField label="Facts" placeholder='{ "order_total": 80 }' {...bind("facts")} />
          <TextField label="Context" placeholder="{}" {...bind("context")} />
          <TextField label="Constraints" placeholder="{}" {...bind("constraints")} />
        </div>
      </details>
      <section aria-label="Decision" aria-live="polite" className="space-y-3">
        {answer.tried && (
          <TriedCall tried={answer.tried} view={view} receipt={form.receipt} onShow={onShow} />
        )}
        {answer.problem && (
          <Notice tone="warn">
            <VisibleText text={answer.problem} />
          </Notice>
        )}
      </section>
      <p className="text-xs text-muted">
        The text in the editor decides, as if no limit had been used. Nothing runs, and nothing is recorded.
      </p>
    </div>
  );
}
