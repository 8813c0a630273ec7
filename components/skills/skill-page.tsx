"use client";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { ValueSection } from "@/components/actions/value-section.tsx";
import { send } from "@/components/data/api.ts";
import { unpack, type Packed } from "@/components/data/packed.ts";
import { projectApi, projectPath, searchPath } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { ButtonLink } from "@/components/ui/button-link.tsx";
import { Button } from "@/components/ui/button.tsx";
import { FormDialog } from "@/components/ui/dialog.tsx";
import { Link } from "@/components/ui/link.tsx";
import { Section } from "@/components/ui/page.tsx";
import { elapsed, percentage } from "@/components/ui/quantities.ts";
import { Row, Rows } from "@/components/ui/rows.tsx";
import { Time } from "@/components/ui/time.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import { can } from "@/lib/access/permissions.ts";
import { writeFilter } from "@/lib/search/language/syntax.ts";
import type { HostedDefinition } from "@/lib/skills/hosted/definition.ts";
import type { SkillDetail } from "@/lib/skills/views.ts";
import type { JsonObject } from "@/sdk/src/core/json.ts";
import { Boundaries } from "./boundaries.tsx";
import { Changes } from "./changes.tsx";
import { InputSchema } from "./input-schema.tsx";
import { FlagBadges, KINDS, orDash } from "./labels.tsx";
import { SkillsPage } from "./skills-page.tsx";
import { TestPanel } from "./test-panel.tsx";

export function SkillPage({ packed, agents }: { packed: Packed<SkillDetail>; agents: string[] }): ReactNode {
  const { project, role } = useWorkspace();
  const skill = unpack(packed);
  const { id, name, kind, description, definition, flags } = skill;
  const { instructions } = definition;
  const api = projectApi(project.id, "skills", id);
  const manages = can(role, "skills:manage");
  const actions = manages && (
    <>
      {kind === "hosted" && (
        <ButtonLink href={projectPath(project.id, "skills", id, "edit")}>
          {flags.includes("needs_credential") ? "Enter credential" : "Edit"}
        </ButtonLink>
      )}
      <Remove skill={skill} api={api} />
    </>
  );
  return (
    <SkillsPage title="Skill" actions={actions}>
      <header className="space-y-2">
        <div className="flex flex-wrap items-center gap-2">
          <h2 className="font-mono text-lg font-semibold wrap-anywhere">
            <VisibleText text={name} />
          </h2>
          <FlagBadges flags={flags} />
        </div>
        <p className="whitespace-pre-wrap wrap-anywhere text-muted">
          <VisibleText text={description ?? "It has no description."} />
        </p>
      </header>
      {flags.includes("changed") && <Changes skill={skill} api={manages ? api : undefined} />}
      <Figures skill={skill} />
      <Boundaries skill={skill} />
      {kind !== "instructions" && <InputSchema schema={skill.input_schema} />}
      {kind === "hosted" && (
        <ValueSection title="Request" value={requestFields(definition as HostedDefinition)} />
      )}
      {typeof instructions === "string" && (
        <Section title="Instructions" hint="Listed for reference. The console doesn't run them.">
          <pre className="card p-3 text-xs leading-5 whitespace-pre-wrap wrap-anywhere">
            <VisibleText text={instructions} />
          </pre>
        </Section>
      )}
      {kind === "hosted" && manages && (
        <TestPanel path={`${api}/test`} agents={agents} schema={skill.input_schema} />
      )}
      <Section title="Source">
        <Rows>
          <Row label={KINDS[kind]}>
            <VisibleText
              text={skill.agent ? `by ${skill.agent}, from ${skill.source}` : `from ${skill.source}`}
            />
          </Row>
          <Row label="Id">
            <code>{id}</code>
          </Row>
          <Row label={skill.revision > 1 ? "Last changed" : "Added"}>
            <Time at={skill.changed_at} />
          </Row>
          {skill.reported_at && (
            <Row label="Last reported">
              <Time at={skill.reported_at} />
            </Row>
          )}
        </Rows>
      </Section>
    </SkillsPage>
  );
}

/** What matters most comes first. */
function requestFields({ request: { method, url, ...rest }, auth, reply }: HostedDefinition): JsonObject {
  return { method, url, auth, ...rest, ...(reply && { reply }) };
}

function Figures({ skill: { use, name, agent } }: { skill: SkillDetail }): ReactNode {
  const { project } = useWorkspace();
  const filters = [writeFilter("capability", name), ...(agent ? [writeFilter("agent", agent)] : [])];
  const figures = {
    Runs: use.runs.toLocaleString("en"),
    Refused: use.refused.toLocaleString("en"),
    "Failure rate": orDash(use.failure_rate, percentage),
    "In doubt": use.in_doubt.toLocaleString("en"),
    "Median time": orDash(use.median_ms, elapsed),
    "95th percentile": orDash(use.p95_ms, elapsed),
  };
  const receipts = (
    <Link href={searchPath(project.id, filters.join(" "))} className="link">
      Receipts
    </Link>
  );
  return (
    <Section title="Last 30 days" actions={receipts}>
      <dl className="card grid grid-cols-3 gap-3 p-3 md:grid-cols-6">
        {Object.entries(figures).map(([label, figure]) => (
          <div key={label}>
            <dt className="text-xs text-muted">{label}</dt>
            <dd className="text-base font-semibold tabular-nums">{figure}</dd>
          </div>
        ))}
      </dl>
    </Section>
  );
}

function Remove({ skill, api }: { skill: SkillDetail; api: string }): ReactNode {
  const { project } = useWorkspace();
  const router = useRouter();
  const effects = {
    hosted: "Agents can no longer call it, approved calls included, and its credential is forgotten.",
    reported:
      "This only tidies the catalog: the agent can still run it, and lists it again with its next report.",
    instructions: "It leaves the catalog. You can import its file again.",
  };
  return (
    <FormDialog
      trigger={<Button>Remove</Button>}
      title="Remove this skill?"
      description={effects[skill.kind]}
      submit="Remove skill"
      look="danger"
      onSubmit={async () => {
        await send("DELETE", api);
        router.push(projectPath(project.id, "skills"));
      }}
    />
  );
}
