import type { ReactNode } from "react";
import { RawJson } from "@/components/actions/json-value.tsx";
import { Section } from "@/components/ui/page.tsx";
import { Row, Rows } from "@/components/ui/rows.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import { isJsonObject, type JsonObject } from "@/sdk/src/core/json.ts";

interface Argument {
  name: string;
  required: boolean;
  schema: JsonObject;
}

/** The required ones first, in the order that the schema gives them. */
export function argumentsOf({ properties, required }: JsonObject = {}): Argument[] {
  const needed = Array.isArray(required) ? required : [];
  const placeOf = ({ name, required }: Argument): number => (required ? needed.indexOf(name) : needed.length);
  return Object.entries(isJsonObject(properties) ? properties : {})
    .map(([name, schema]) => ({
      name,
      required: needed.includes(name),
      schema: isJsonObject(schema) ? schema : {},
    }))
    .sort((one, other) => placeOf(one) - placeOf(other));
}

function kindOf({ enum: choices, type }: JsonObject): string {
  if (Array.isArray(choices)) return choices.map((choice) => JSON.stringify(choice)).join(" | ");
  return (
    [type]
      .flat()
      .filter((each) => typeof each === "string")
      .join(" | ") || "any"
  );
}

export function InputSchema({ schema }: { schema: JsonObject | undefined }): ReactNode {
  const listed = argumentsOf(schema);
  return (
    <Section
      title="Arguments"
      hint={listed.length === 0 && (schema ? "Its schema lists none." : "It has no schema.")}
    >
      {listed.length > 0 && (
        <Rows>
          {listed.map(({ name, required, schema: field }) => (
            <Row key={name} label={<VisibleText text={name} />}>
              <code className="text-xs text-accent">
                <VisibleText text={kindOf(field)} />
              </code>
              {!required && <span className="text-xs text-muted"> optional</span>}
              {typeof field.description === "string" && (
                <p>
                  <VisibleText text={field.description} />
                </p>
              )}
            </Row>
          ))}
        </Rows>
      )}
      {schema && (
        <details>
          <summary className="w-fit rounded py-1 text-xs text-muted">JSON Schema</summary>
          <div className="card mt-1 p-3">
            <RawJson value={schema} />
          </div>
        </details>
      )}
    </Section>
  );
}
