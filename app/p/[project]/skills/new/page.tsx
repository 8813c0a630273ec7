import type { ReactNode } from "react";
import { renderProjectPage, type ProjectProps } from "@/app/_server/render-page.tsx";
import { projectPath } from "@/components/data/paths.ts";
import { NewSkill } from "@/components/skills/skill-forms.tsx";
import { listTestAgents } from "@/lib/skills/catalog.ts";

export const metadata = { title: "New skill" };

export default async function New({ params }: ProjectProps): Promise<ReactNode> {
  const { project } = await params;
  return renderProjectPage(project, projectPath(project, "skills", "new"), async (scope) => (
    <NewSkill agents={await listTestAgents(scope, {})} />
  ));
}
