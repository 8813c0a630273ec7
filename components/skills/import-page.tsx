"use client";
import { useState, type ReactNode } from "react";
import { send } from "@/components/data/api.ts";
import { projectApi } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { Button } from "@/components/ui/button.tsx";
import { counted } from "@/components/ui/counted.ts";
import { CheckField, Field, FileField } from "@/components/ui/field.tsx";
import { Form, type FieldReader } from "@/components/ui/form.tsx";
import { Section } from "@/components/ui/page.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { ImportResult } from "@/lib/skills/views.ts";
import { decodeUtf8 } from "@/sdk/src/core/text/utf8.ts";
import { CredentialField } from "./draft-form.tsx";
import { ImportReport, Skipped } from "./import-report.tsx";
import { SkillsPage } from "./skills-page.tsx";

interface Preview extends ImportResult {
  given: { document: string; server_url: string };
}

export function ImportPage(): ReactNode {
  const { project } = useWorkspace();
  return (
    <SkillsPage title="Import">
      <OpenApi path={projectApi(project.id, "skills:import-openapi")} />
      <SkillFiles path={projectApi(project.id, "skills:import-files")} />
    </SkillsPage>
  );
}

async function textOf(file: File): Promise<string> {
  return decodeUtf8(await file.arrayBuffer(), file.webkitRelativePath || file.name);
}

function OpenApi({ path }: { path: string }): ReactNode {
  const [file, setFile] = useState<File>();
  const [preview, setPreview] = useState<Preview>();
  const [result, setResult] = useState<ImportResult>();
  const read = async (field: FieldReader): Promise<void> => {
    setPreview(undefined);
    setResult(undefined);
    const given = { document: file ? await textOf(file) : "", server_url: field("server_url") };
    setPreview({ ...(await send<ImportResult>("POST", path, { ...given, dry_run: true })), given });
  };
  const add = async ({ given, skipped }: Preview, choice: object): Promise<void> => {
    const done = await send<ImportResult>("POST", path, { ...given, ...choice });
    const more = done.skipped.filter(({ name }) => !skipped.some((earlier) => earlier.name === name));
    setResult({ ...done, skipped: [...skipped, ...more] });
    setPreview(undefined);
  };
  return (
    <Section title="OpenAPI" hint="Each operation that you choose becomes a hosted skill.">
      <div className="card space-y-4 p-4">
        <Form submit="Read the document" look={preview ? "plain" : "primary"} onSubmit={read}>
          <FileField
            label="Document"
            required
            accept=".json,.yaml,.yml"
            hint="Version 3.0 or 3.1, as JSON or YAML. References to other files are not followed."
            onChange={({ target }) => setFile(target.files?.[0])}
          />
          <Field
            label="Server's address"
            name="server_url"
            type="url"
            hint="Optional. In place of the document's own."
          />
        </Form>
        {preview && <Skipped skipped={preview.skipped} />}
        {preview && preview.added.length > 0 && (
          <Operations found={preview.added} onAdd={(choice) => add(preview, choice)} />
        )}
        {result && <ImportReport {...result} />}
      </div>
    </Section>
  );
}

function Operations({
  found,
  onAdd,
}: {
  found: ImportResult["added"];
  onAdd: (choice: object) => Promise<void>;
}): ReactNode {
  const all = found.map(({ name }) => name);
  const [only, setOnly] = useState(all);
  return (
    <Form
      submit={`Add ${counted(only.length, "skill")}`}
      beside={
        <Button onClick={() => setOnly(only.length > 0 ? [] : all)}>
          Choose {only.length > 0 ? "none" : "all"}
        </Button>
      }
      onSubmit={(field) => onAdd({ only, credential: field("credential") || undefined })}
    >
      <fieldset className="max-h-96 min-w-0 space-y-2 overflow-y-auto rounded-md border p-3 wrap-anywhere">
        <legend className="px-1 font-medium">Operations</legend>
        {found.map(({ name, summary, notes }) => (
          <CheckField
            key={name}
            label={<VisibleText text={name} />}
            hint={<VisibleText text={[summary, ...notes].join(" · ")} />}
            checked={only.includes(name)}
            onChange={({ target }) =>
              setOnly(target.checked ? [...only, name] : only.filter((each) => each !== name))
            }
          />
        ))}
      </fieldset>
      <CredentialField hint="Sent to the addresses above, as the document says, or else as a bearer token. For Basic, write user:password." />
    </Form>
  );
}

function SkillFiles({ path }: { path: string }): ReactNode {
  const [chosen, setChosen] = useState<Record<string, File[]>>({});
  const [result, setResult] = useState<ImportResult>();
  const add = async (): Promise<void> => {
    setResult(undefined);
    const all = [...(chosen.files ?? []), ...(chosen.folder ?? []).filter(({ name }) => name === "SKILL.md")];
    if (all.length === 0) throw new Error("Choose a SKILL.md, or a folder that has some.");
    const files = all.map(async (file) => ({
      path: file.webkitRelativePath || file.name,
      text: await textOf(file),
    }));
    setResult(await send<ImportResult>("POST", path, { files: await Promise.all(files) }));
  };
  const picker = (name: string, label: string, more: object): ReactNode => (
    <FileField
      label={label}
      {...more}
      onChange={({ target }) => setChosen({ ...chosen, [name]: [...(target.files ?? [])] })}
    />
  );
  return (
    <Section title="SKILL.md" hint="Listed with their boundaries and use. Nothing else in a folder is read.">
      <div className="card space-y-4 p-4">
        <Form submit="Import the files" onSubmit={add}>
          {picker("files", "Files", { multiple: true, accept: ".md" })}
          {picker("folder", "Or a folder", { webkitdirectory: "" })}
        </Form>
        {result && <ImportReport {...result} />}
      </div>
    </Section>
  );
}
