import type { ReactNode } from "react";
import { renderProjectPage, type ProjectProps } from "@/app/_server/render-page.tsx";
import { pack } from "@/components/data/packed.ts";
import { projectPath } from "@/components/data/paths.ts";
import { SkillPage } from "@/components/skills/skill-page.tsx";
import { can } from "@/lib/access/permissions.ts";
import { getSkill, listTestAgents } from "@/lib/skills/catalog.ts";

export const metadata = { title: "Skill" };

export default async function OneSkill({ params }: ProjectProps<{ skill: string }>): Promise<ReactNode> {
  const { project, skill } = await params;
  return renderProjectPage(project, projectPath(project, "skills", skill), async (scope) => (
    <SkillPage
      packed={pack(await getSkill(scope, { skill_id: skill }))}
      agents={can(scope.role, "skills:manage") ? await listTestAgents(scope, {}) : []}
    />
  ));
}
