"use client";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { send } from "@/components/data/api.ts";
import { unpack, type Packed } from "@/components/data/packed.ts";
import { projectApi, projectPath } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { Form, type FieldReader } from "@/components/ui/form.tsx";
import type { HostedDefinition } from "@/lib/skills/hosted/definition.ts";
import type { SkillDetail } from "@/lib/skills/views.ts";
import { DefinitionFields, readDefinition } from "./definition-fields.tsx";
import { DraftForm } from "./draft-form.tsx";
import { SkillsPage } from "./skills-page.tsx";

export function NewSkill({ agents }: { agents: string[] }): ReactNode {
  return (
    <SkillsPage title="New hosted skill">
      <DraftForm read={readDefinition} agents={agents}>
        <DefinitionFields />
      </DraftForm>
    </SkillsPage>
  );
}

export function EditSkill({ packed }: { packed: Packed<SkillDetail> }): ReactNode {
  const { project } = useWorkspace();
  const router = useRouter();
  const { id, revision, definition } = unpack(packed);
  const save = async (field: FieldReader): Promise<void> => {
    await send("PUT", projectApi(project.id, "skills", id), { ...readDefinition(field), revision });
    router.push(projectPath(project.id, "skills", id));
  };
  return (
    <SkillsPage title="Edit">
      <p className="text-muted">
        If the request or the credential changes, approved calls that haven't run go back to review.
      </p>
      <Form submit="Save" onSubmit={save}>
        <DefinitionFields definition={definition as HostedDefinition} />
      </Form>
    </SkillsPage>
  );
}
