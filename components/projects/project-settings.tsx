"use client";
import { useRouter } from "next/navigation";
import { useState, type ReactNode } from "react";
import { send } from "@/components/data/api.ts";
import { projectApi } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { RetentionSection } from "@/components/ledger/retention-section.tsx";
import { CopyBlock } from "@/components/ui/copy-block.tsx";
import { NameField } from "@/components/ui/field.tsx";
import { Form } from "@/components/ui/form.tsx";
import { Column, Page, Section } from "@/components/ui/page.tsx";
import type { RetentionView } from "@/lib/erasure/retention.ts";

export function ProjectSettings({ retention }: { retention: RetentionView }): ReactNode {
  const { project } = useWorkspace();
  const router = useRouter();
  const [saved, setSaved] = useState(false);
  return (
    <Page title="Settings">
      <Column>
        <Section title="Project" hint="Renaming it changes no key and no link.">
          <div className="card p-4">
            <Form
              submit="Rename"
              beside={
                <span role="status" className="text-good">
                  {saved && "Saved"}
                </span>
              }
              onSubmit={async (field) => {
                await send("PATCH", projectApi(project.id), { name: field("name") });
                setSaved(true);
                router.refresh();
              }}
            >
              <NameField defaultValue={project.name} onChange={() => setSaved(false)} />
            </Form>
          </div>
        </Section>
        <Section title="Project id" hint="Scripts name the project by it, in the API's paths.">
          <CopyBlock label="project id" text={project.id} />
        </Section>
        <RetentionSection start={retention} />
      </Column>
    </Page>
  );
}
