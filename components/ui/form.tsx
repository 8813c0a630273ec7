"use client";
import type { ReactNode } from "react";
import { Button, type ButtonLook } from "./button.tsx";
import { ErrorNotice } from "./notice.tsx";
import { useHydrated } from "./use-hydrated.ts";
import { useTask } from "./use-task.ts";

export type FieldReader = (name: string) => string;

export function fieldsOf(form: HTMLFormElement | undefined): FieldReader {
  const data = new FormData(form);
  return (name) => String(data.get(name) ?? "");
}

interface FormProps {
  submit: string;
  look?: ButtonLook;
  /** Stretches the button across the form. */
  wide?: boolean;
  /** What it throws is shown. */
  onSubmit: (field: FieldReader) => Promise<unknown>;
  beside?: ReactNode;
  children?: ReactNode;
}

/** It can't be sent before its script runs, and `post` keeps a password out of the URL even if it were. */
export function Form({ submit, look = "primary", wide, onSubmit, beside, children }: FormProps): ReactNode {
  const { run, busy, error } = useTask();
  const hydrated = useHydrated();
  return (
    <form
      method="post"
      className="grid grid-cols-1 gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        const field = fieldsOf(event.currentTarget);
        run(() => onSubmit(field));
      }}
    >
      {children}
      <ErrorNotice message={error} />
      <div className="flex items-center justify-end gap-2">
        {beside}
        <Button
          type="submit"
          look={look}
          busy={busy}
          disabled={!hydrated}
          className={wide ? "flex-1" : undefined}
        >
          {submit}
        </Button>
      </div>
    </form>
  );
}
