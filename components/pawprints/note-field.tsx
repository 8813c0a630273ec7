import type { ReactNode } from "react";
import { Field } from "@/components/ui/field.tsx";
import { MAX_NOTE_LENGTH } from "@/sdk/src/core/protocol/limits.ts";

export function NoteField(): ReactNode {
  return (
    <Field
      label="Note"
      name="note"
      hint="What changed and why, for the history."
      maxLength={MAX_NOTE_LENGTH}
      autoComplete="off"
    />
  );
}
