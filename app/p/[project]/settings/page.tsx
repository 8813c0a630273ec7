import type { ReactNode } from "react";
import { renderProjectPage, type ProjectProps } from "@/app/_server/render-page.tsx";
import { projectPath } from "@/components/data/paths.ts";
import { ProjectSettings } from "@/components/projects/project-settings.tsx";
import { requirePermission } from "@/lib/access/scope.ts";
import { getRetention } from "@/lib/erasure/retention.ts";

export const metadata = { title: "Settings" };

export default async function Settings({ params }: ProjectProps): Promise<ReactNode> {
  const { project } = await params;
  return renderProjectPage(project, projectPath(project, "settings"), async (scope) => {
    requirePermission(scope, "projects:manage");
    return <ProjectSettings retention={await getRetention(scope, {})} />;
  });
}
