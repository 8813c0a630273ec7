"use client";
import { useState, type ReactNode } from "react";
import { VisibleText } from "./visible-text.tsx";

interface Choice {
  id: string;
  name: string;
  note?: string;
  disabled?: boolean;
}

interface ChecklistProps {
  label: string;
  hint?: string;
  /** The form gets the chosen ids under this name. Read them with `chosenIn`. */
  name: string;
  choices: Choice[];
  defaultChosen?: string[];
}

export function chosenIn(value: string): string[] {
  return value.split(" ").filter(Boolean);
}

export function Checklist({ label, hint, name, choices, defaultChosen = [] }: ChecklistProps): ReactNode {
  const [chosen, setChosen] = useState(defaultChosen);
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1 font-medium">{label}</legend>
      <input type="hidden" name={name} value={chosen.join(" ")} />
      <div className="max-h-52 divide-y overflow-y-auto rounded-md border border-edge">
        {choices.map(({ id, name, note, disabled }) => (
          <label
            key={id}
            className="flex min-h-9 items-center gap-2.5 px-2.5 py-1.5 has-enabled:hover:bg-hover"
          >
            <input
              type="checkbox"
              className="size-4 shrink-0 accent-solid"
              checked={chosen.includes(id)}
              disabled={disabled}
              onChange={({ target }) =>
                setChosen(target.checked ? [...chosen, id] : chosen.filter((other) => other !== id))
              }
            />
            <span className="min-w-0 flex-1 wrap-anywhere">
              <VisibleText text={name} />
            </span>
            {note && <span className="text-xs text-muted">{note}</span>}
          </label>
        ))}
      </div>
      {hint && <p className="mt-1 text-xs text-muted">{hint}</p>}
    </fieldset>
  );
}
