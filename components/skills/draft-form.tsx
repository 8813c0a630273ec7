"use client";
import { useRouter } from "next/navigation";
import { useRef, type ComponentProps, type ReactNode } from "react";
import { send } from "@/components/data/api.ts";
import { projectApi, projectPath } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { Field } from "@/components/ui/field.tsx";
import { Form, type FieldReader } from "@/components/ui/form.tsx";
import type { SkillDetail } from "@/lib/skills/views.ts";
import type { JsonObject } from "@/sdk/src/core/json.ts";
import { fieldsWithin } from "./form-values.ts";
import { TestPanel } from "./test-panel.tsx";

interface DraftFormProps {
  read: (field: FieldReader) => object;
  agents: string[];
  schema?: JsonObject;
  children: ReactNode;
}

/** A hosted skill's fields, to test as they stand and then to add. */
export function DraftForm({ read, children, ...test }: DraftFormProps): ReactNode {
  const { project } = useWorkspace();
  const router = useRouter();
  const fields = useRef<HTMLDivElement>(null);
  const add = async (field: FieldReader): Promise<void> => {
    const { id } = await send<SkillDetail>("POST", projectApi(project.id, "skills"), read(field));
    router.push(projectPath(project.id, "skills", id));
  };
  return (
    <>
      <div ref={fields}>
        <Form submit="Add skill" onSubmit={add}>
          {children}
        </Form>
      </div>
      <TestPanel
        {...test}
        path={projectApi(project.id, "skills:test")}
        draft={() => read(fieldsWithin(fields.current))}
      />
    </>
  );
}

/** `new-password` keeps a browser from filling in the person's own. */
export function CredentialField(props: Partial<ComponentProps<typeof Field>>): ReactNode {
  return (
    <Field label="Credential" name="credential" type="password" autoComplete="new-password" {...props} />
  );
}
