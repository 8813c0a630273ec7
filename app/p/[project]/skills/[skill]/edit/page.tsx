import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { renderProjectPage, type ProjectProps } from "@/app/_server/render-page.tsx";
import { pack } from "@/components/data/packed.ts";
import { projectPath } from "@/components/data/paths.ts";
import { EditSkill } from "@/components/skills/skill-forms.tsx";
import { requirePermission } from "@/lib/access/scope.ts";
import { getSkill } from "@/lib/skills/catalog.ts";

export const metadata = { title: "Edit a skill" };

export default async function Edit({ params }: ProjectProps<{ skill: string }>): Promise<ReactNode> {
  const { project, skill } = await params;
  return renderProjectPage(project, projectPath(project, "skills", skill, "edit"), async (scope) => {
    requirePermission(scope, "skills:manage");
    const found = await getSkill(scope, { skill_id: skill });
    return found.kind === "hosted" ? <EditSkill packed={pack(found)} /> : notFound();
  });
}
