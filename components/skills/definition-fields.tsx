"use client";
import { useState, type ReactNode } from "react";
import { Field, NameField, SelectField, TextField } from "@/components/ui/field.tsx";
import type { FieldReader } from "@/components/ui/form.tsx";
import type { Auth, HostedDefinition } from "@/lib/skills/hosted/definition.ts";
import { MAX_PART_BYTES } from "@/sdk/src/core/protocol/limits.ts";
import { CredentialField } from "./draft-form.tsx";
import { jsonIn, jsonText, pairsIn, pairsText } from "./form-values.ts";

const METHODS: HostedDefinition["request"]["method"][] = ["POST", "GET", "PUT", "PATCH", "DELETE"];
const AUTH_LABELS: Record<Auth["type"], string> = {
  none: "No credential",
  bearer: "A bearer token",
  basic: "Basic, as user:password",
  header: "A key in a header",
  query: "A key in the query",
  url: "The address itself is secret",
};
const PAIR = "grid grid-cols-1 items-start gap-4 md:grid-cols-2";

export function readDefinition(field: FieldReader): { definition: object; credential?: string } {
  const request = {
    method: field("method"),
    url: field("url"),
    query: pairsIn("Query", field("query"), "="),
    headers: pairsIn("Headers", field("headers"), ": "),
    body: jsonIn("The body", field("body")),
    encoding: field("encoding"),
    timeout_ms: Math.round(Number(field("timeout")) * 1000),
    max_reply_bytes: Number(field("max_reply_bytes")),
  };
  const definition = {
    name: field("name").trim(),
    description: field("description").trim() || undefined,
    input_schema: jsonIn("The input schema", field("input_schema")),
    request,
    auth: { type: field("auth"), name: field("auth_name").trim() || undefined },
    reply: jsonIn("The reply's rule", field("reply")),
  };
  return { definition, credential: field("credential") || undefined };
}

export function DefinitionFields({ definition }: { definition?: HostedDefinition }): ReactNode {
  const { request, auth } = definition ?? {};
  const [type, setType] = useState(auth?.type ?? "bearer");
  const kept = definition
    ? " Leave it empty to keep it, unless you change the address or how it is sent."
    : "";
  return (
    <>
      <NameField
        defaultValue={definition?.name}
        maxLength={128}
        placeholder="refund_order"
        hint="What Pawprints and agents call it."
      />
      <TextField
        label="Description"
        name="description"
        defaultValue={definition?.description}
        style={{ fontFamily: "inherit" }}
        hint="Goals are routed by the name and by this."
      />
      <div className="grid grid-cols-1 items-start gap-4 md:grid-cols-[7rem_minmax(0,1fr)]">
        <SelectField label="Method" name="method" defaultValue={request?.method}>
          {METHODS.map((method) => (
            <option key={method}>{method}</option>
          ))}
        </SelectField>
        <Field
          label="Address"
          name="url"
          required={type !== "url"}
          readOnly={type === "url"}
          autoComplete="off"
          defaultValue={request?.url}
          placeholder="https://shop.example/orders/{args.order_id}/refunds"
          hint={
            type === "url"
              ? "Enter the whole address as the credential."
              : "Write {args.NAME} for an argument, here and in the body, query or headers."
          }
        />
      </div>
      <div className={PAIR}>
        <SelectField
          label="Signs in with"
          name="auth"
          value={type}
          onChange={({ target }) => setType(target.value as Auth["type"])}
        >
          {Object.entries(AUTH_LABELS).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </SelectField>
        {(type === "header" || type === "query") && (
          <Field
            label="The key's name"
            name="auth_name"
            required
            defaultValue={auth && "name" in auth ? auth.name : ""}
            placeholder="X-Api-Key"
          />
        )}
      </div>
      {type !== "none" && (
        <CredentialField required={!definition} hint={`Stored encrypted, and never shown again.${kept}`} />
      )}
      <TextField
        label="Body, as JSON"
        name="body"
        defaultValue={jsonText(request?.body)}
        placeholder={'{ "amount": "{args.amount}" }'}
        hint={'"{args.amount}" by itself keeps its type, and "{args}" is all of the arguments.'}
      />
      <TextField
        label="Input schema"
        name="input_schema"
        defaultValue={jsonText(definition?.input_schema)}
        placeholder={'{ "required": ["amount"], "properties": { "amount": { "type": "number" } } }'}
        hint="Optional JSON Schema. Arguments that don't fit it are refused."
      />
      <div className={PAIR}>
        <TextField
          label="Query"
          name="query"
          defaultValue={pairsText(request?.query, "=")}
          placeholder="reason={args.reason}"
          hint="One to a line."
        />
        <TextField
          label="Headers"
          name="headers"
          defaultValue={pairsText(request?.headers, ": ")}
          placeholder="Api-Version: 2"
          hint="One to a line, with no secret."
        />
        <SelectField label="Send the body as" name="encoding" defaultValue={request?.encoding}>
          <option value="json">JSON</option>
          <option value="form">A form</option>
        </SelectField>
        <TextField
          label="Reply's rule"
          name="reply"
          defaultValue={jsonText(definition?.reply)}
          placeholder={'{ "completed_when": { "ok": [true] } }'}
          hint="Optional. Without it, any 2xx is a success."
        />
        <Field
          label="Timeout, in seconds"
          name="timeout"
          type="number"
          required
          min={0.1}
          max={60}
          step="any"
          defaultValue={(request?.timeout_ms ?? 10_000) / 1000}
        />
        <Field
          label="Longest reply, in bytes"
          name="max_reply_bytes"
          type="number"
          required
          min={1}
          defaultValue={request?.max_reply_bytes ?? MAX_PART_BYTES}
          max={MAX_PART_BYTES}
        />
      </div>
    </>
  );
}
