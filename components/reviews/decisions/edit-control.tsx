import type { ChangeEvent, ReactNode } from "react";
import { FieldName } from "@/components/actions/json-value.tsx";
import { Field, SelectField, TextField } from "@/components/ui/field.tsx";
import { visibleJson } from "@/lib/platform/hidden-characters.ts";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import { rangeOf, type EditField, type Typed } from "./edit-fields.ts";

const LONGEST_LINE = 60;

interface EditControlProps {
  field: EditField;
  typed: Typed;
  fault: string | undefined;
  locked: boolean;
  onChange: (typed: Typed) => void;
}

function hintOf(field: EditField, { control }: Typed): string {
  const kind = {
    text: "Text",
    number: field.whole ? "Whole number" : "Number",
    choice: "Choice",
    json: "JSON",
  }[control];
  const presence = field.required ? "required" : field.value === undefined && "not in this call";
  return [kind, rangeOf(field), presence, field.description].filter(Boolean).join(" · ");
}

export function EditControl({ field, typed, fault, locked, onChange }: EditControlProps): ReactNode {
  const { name, value, choices } = field;
  const { control, text } = typed;
  const label = <FieldName name={name} secrets={[]} />;
  if (locked)
    return (
      <Field label={label} hint="It holds a masked secret, so it can't be edited." value="Masked" disabled />
    );
  const shared = {
    label,
    hint: fault ? <span className="text-bad">{fault}</span> : <VisibleText text={hintOf(field, typed)} />,
    "aria-invalid": fault !== undefined,
    value: text,
    onChange: ({ target }: ChangeEvent<{ value: string }>) => onChange({ control, text: target.value }),
  };
  if (control === "choice") {
    const options = new Set([value === undefined ? "" : visibleJson(value), ...choices.map(visibleJson)]);
    return (
      <SelectField {...shared}>
        {[...options].map((option) => (
          <option key={option} value={option}>
            {option || "Not set"}
          </option>
        ))}
      </SelectField>
    );
  }
  const isLong = typeof value === "string" && (value.length > LONGEST_LINE || value.includes("\n"));
  if (control === "json" || isLong) return <TextField {...shared} />;
  return <Field {...shared} autoComplete="off" autoCapitalize="off" spellCheck={false} />;
}
