import { Plus } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import { send } from "@/components/data/api.ts";
import { pawprintApi, pawprintPath } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { Button } from "@/components/ui/button.tsx";
import { FormDialog } from "@/components/ui/dialog.tsx";
import { CheckField, Field, FileField } from "@/components/ui/field.tsx";
import type { FieldReader } from "@/components/ui/form.tsx";
import { MAX_NAME_LENGTH } from "@/sdk/src/core/protocol/limits.ts";
import { TEMPLATES } from "@/sdk/src/core/templates/index.ts";
import { ask } from "./analysis/analyst.ts";
import { PAWPRINT_FILES, readPawprintFile } from "./files.ts";

/** Makes a draft and opens it. `taken` are the agents that have a Pawprint already. */
export function NewPawprint({ taken }: { taken: string[] }): ReactNode {
  const { project } = useWorkspace();
  const router = useRouter();
  const [start, setStart] = useState(TEMPLATES[0]?.name);
  const [file, setFile] = useState<File>();
  const template = TEMPLATES.find(({ name }) => name === start);

  const create = async (field: FieldReader): Promise<void> => {
    const typed = field("agent").trim();
    const source = template?.source(typed) ?? (file ? await readPawprintFile(file) : "");
    const agent = typed || (await ask("idOf", source));
    if (!agent)
      throw new Error(
        "The file has errors, so its id can't be read. Give the agent's id, then fix them in the editor.",
      );
    if (taken.includes(agent))
      throw new Error(`${agent} has a Pawprint already. Open it, and import or use a template there.`);
    await send("PUT", pawprintApi(project.id, agent, "draft"), { source, base_version: 0 });
    router.push(pawprintPath(project.id, agent));
  };
  const choice = (name: string, label: string, hint: string): ReactNode => (
    <CheckField
      key={name}
      type="radio"
      name="start"
      label={label}
      hint={hint}
      checked={start === name}
      onChange={() => setStart(name)}
    />
  );
  return (
    <FormDialog
      title="New Pawprint"
      description="It starts as your draft, and governs nothing until you publish it."
      trigger={
        <Button look="primary" icon={<Plus />}>
          New Pawprint
        </Button>
      }
      submit="Open the editor"
      onSubmit={create}
    >
      <Field
        label="Agent id"
        name="agent"
        hint={template ? "The agent names it, such as support-worker." : "Leave it empty to take the file's."}
        required={Boolean(template)}
        pattern=".*[^.\s].*"
        maxLength={MAX_NAME_LENGTH}
        autoComplete="off"
        autoCapitalize="none"
      />
      <fieldset className="space-y-2">
        <legend className="font-medium">Start from</legend>
        {TEMPLATES.map(({ name, summary }) => choice(name, `The ${name} template`, summary))}
        {choice("file", "A file", "A Pawprint in YAML or JSON.")}
      </fieldset>
      {!template && (
        <FileField
          label="File"
          accept={PAWPRINT_FILES}
          required
          onChange={({ target }) => setFile(target.files?.[0])}
        />
      )}
    </FormDialog>
  );
}
