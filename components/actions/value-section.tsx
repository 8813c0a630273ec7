"use client";
import { Braces } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Section } from "@/components/ui/page.tsx";
import { Row, Rows } from "@/components/ui/rows.tsx";
import type { MaskedSecret } from "@/sdk/src/core/call.ts";
import { isJsonObject, type Json } from "@/sdk/src/core/json.ts";
import { FieldName, hasFewFields, JsonValue, RawJson } from "./json-value.tsx";
import { secretsIn } from "./secrets.ts";

interface ValueSectionProps {
  title: string;
  hint?: string;
  value: Json;
  secrets?: readonly MaskedSecret[];
}

export function hasFields(value: object | undefined): boolean {
  return Object.keys(value ?? {}).length > 0;
}

/** A value as labelled fields, with its raw JSON one click away. */
export function ValueSection({ title, hint, value, secrets = [] }: ValueSectionProps): ReactNode {
  const [raw, setRaw] = useState(false);
  const toggle = (
    <button
      type="button"
      aria-pressed={raw}
      onClick={() => setRaw(!raw)}
      className="-my-0.5 flex h-6 shrink-0 items-center gap-1 rounded px-1.5 text-xs text-muted hover:bg-hover aria-pressed:bg-accent-soft aria-pressed:text-accent"
    >
      <Braces className="size-3" />
      Raw JSON
    </button>
  );
  return (
    <Section title={title} hint={hint} actions={toggle}>
      {!raw && isJsonObject(value) && hasFields(value) && hasFewFields(value) ? (
        <Rows>
          {Object.entries(value).map(([name, inner], place) => {
            const inside = secretsIn(secrets, name);
            return (
              <Row key={place} label={<FieldName name={name} secrets={inside} />}>
                <JsonValue value={inner} secrets={inside} />
              </Row>
            );
          })}
        </Rows>
      ) : (
        <div className="card px-3 py-2 wrap-anywhere">
          {raw ? <RawJson value={value} /> : <JsonValue value={value} secrets={secrets} />}
        </div>
      )}
    </Section>
  );
}
