"use client";
import { useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import { RawJson } from "@/components/actions/json-value.tsx";
import { StatusBadge } from "@/components/actions/status.tsx";
import { send } from "@/components/data/api.ts";
import { projectPath } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { SelectField, TextField } from "@/components/ui/field.tsx";
import { Form } from "@/components/ui/form.tsx";
import { Link } from "@/components/ui/link.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import { Section } from "@/components/ui/page.tsx";
import { Row, Rows } from "@/components/ui/rows.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { TestResult } from "@/lib/skills/hosted/test-skill.ts";
import type { ActionStatus } from "@/sdk/src/core/action/action.ts";
import type { Json, JsonObject } from "@/sdk/src/core/json.ts";
import { jsonIn, jsonText } from "./form-values.ts";
import { argumentsOf } from "./input-schema.tsx";

interface TestPanelProps {
  path: string;
  /** Those with a published Pawprint. */
  agents: string[];
  schema?: JsonObject;
  /** For a skill that has not been added. */
  draft?: () => object;
}

const BLANKS: Record<string, Json> = { number: 0, integer: 0, boolean: false, array: [], object: {} };

export function TestPanel({ path, agents, schema, draft }: TestPanelProps): ReactNode {
  const router = useRouter();
  const [result, setResult] = useState<TestResult>();
  const blanks = argumentsOf(schema)
    .filter(({ required }) => required)
    .map(({ name, schema: { type } }) => [name, BLANKS[typeof type === "string" ? type : ""] ?? ""]);
  return (
    <Section title="Test" hint="A real call. It obeys the agent's published Pawprint and leaves a receipt.">
      {agents.length === 0 ? (
        <Notice>Publish a Pawprint first: a hosted skill runs only under one.</Notice>
      ) : (
        <div className="card p-4">
          <Form
            submit="Send test"
            look="plain"
            onSubmit={async (field) => {
              setResult(undefined);
              const trial = { agent: field("agent"), args: jsonIn("The arguments' text", field("args")) };
              setResult(await send<TestResult>("POST", path, { ...draft?.(), ...trial }));
              if (!draft) router.refresh();
            }}
          >
            <SelectField label="As the agent" name="agent">
              {agents.map((agent) => (
                <option key={agent} value={agent}>
                  {agent}
                </option>
              ))}
            </SelectField>
            <TextField
              label="Arguments, as JSON"
              name="args"
              defaultValue={jsonText(Object.fromEntries(blanks))}
            />
          </Form>
        </div>
      )}
      <div role="status">{result && <Exchange {...result} />}</div>
    </Section>
  );
}

function Exchange({
  status,
  error,
  result,
  action_id = "",
  request,
  sent,
  reply_status,
}: TestResult): ReactNode {
  const { project } = useWorkspace();
  const waits = status === "needs_review";
  return (
    <Rows>
      <Row label="Outcome">
        <span className="flex flex-wrap items-center gap-2">
          <StatusBadge
            status={waits ? "pending" : status === "held" ? "approved" : (status as ActionStatus)}
          />
          {/* In a tab of its own, since this page holds what was typed. */}
          <Link
            target="_blank"
            href={projectPath(project.id, waits ? "reviews" : "receipts", action_id)}
            className="link"
          >
            {waits ? "Open the review" : "Open the receipt"}
          </Link>
        </span>
        {error && (
          <p className="mt-1">
            <VisibleText text={error.message} /> {waits && "Once it is approved, send the same test again."}
          </p>
        )}
      </Row>
      {request && (
        <Row label={sent ? "Request" : "Would send"}>
          {[
            `${request.method} ${request.url}`,
            ...Object.entries(request.headers).map((pair) => pair.join(": ")),
            request.body,
          ].map((line, place) => (
            <p key={place} className="font-mono text-xs leading-5 last:mt-2">
              <VisibleText text={line ?? ""} />
            </p>
          ))}
        </Row>
      )}
      {(reply_status !== undefined || result !== undefined) && (
        <Row label="Reply">
          {reply_status && <p className="font-mono text-xs leading-5">HTTP {reply_status}</p>}
          {result !== undefined && <RawJson value={result as Json} />}
        </Row>
      )}
    </Rows>
  );
}
