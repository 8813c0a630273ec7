"use client";
import { Braces } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Section } from "@/components/ui/page.tsx";
import { Row, Rows } from "@/components/ui/rows.tsx";
import { ViewToggle } from "@/components/ui/view-toggle.tsx";
import { isJsonObject, type Json, type JsonObject } from "@/sdk/src/core/json.ts";
import { FieldName, hasFewFields, JsonValue, RawJson } from "./json-value.tsx";
import { readingOf } from "./reading.ts";
import { ReadableText } from "./readable-text.tsx";
import { secretsIn, type Mark } from "./secrets.ts";

interface ValueSectionProps {
  title: string;
  hint?: string;
  value: Json;
  secrets?: readonly Mark[];
}

export function hasFields(value: object | undefined): boolean {
  return Object.keys(value ?? {}).length > 0;
}

/** A value as labelled fields, with its raw JSON one click away. */
export function ValueSection({ title, hint, value, secrets = [] }: ValueSectionProps): ReactNode {
  const [raw, setRaw] = useState(false);
  const toggle = <ViewToggle icon={Braces} label="Raw JSON" isOn={raw} onChange={setRaw} />;
  return (
    <Section title={title} hint={hint} actions={toggle}>
      {!raw && isJsonObject(value) && hasFields(value) && hasFewFields(value) ? (
        <FieldRows fields={value} secrets={secrets} />
      ) : (
        <div className="card px-3 py-2 wrap-anywhere">
          {raw ? <RawJson value={value} /> : <JsonValue value={value} secrets={secrets} />}
        </div>
      )}
    </Section>
  );
}

export function FieldRows({ fields, secrets }: { fields: JsonObject; secrets: readonly Mark[] }): ReactNode {
  return (
    <Rows>
      {Object.entries(fields).map(([name, value], place) => {
        const inside = secretsIn(secrets, name);
        const label = <FieldName name={name} secrets={inside} />;
        const reading = readingOf(name, fields);
        return reading && typeof value === "string" ? (
          <ReadableText key={place} label={label} reading={reading} text={value} secrets={inside} />
        ) : (
          <Row key={place} label={label}>
            <JsonValue value={value} secrets={inside} />
          </Row>
        );
      })}
    </Rows>
  );
}
