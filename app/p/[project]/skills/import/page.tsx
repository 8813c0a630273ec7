import type { ReactNode } from "react";
import { renderProjectPage, type ProjectProps } from "@/app/_server/render-page.tsx";
import { projectPath } from "@/components/data/paths.ts";
import { ImportPage } from "@/components/skills/import-page.tsx";
import { requirePermission } from "@/lib/access/scope.ts";

export const metadata = { title: "Import skills" };

export default async function Import({ params }: ProjectProps): Promise<ReactNode> {
  const { project } = await params;
  return renderProjectPage(project, projectPath(project, "skills", "import"), (scope) => {
    requirePermission(scope, "skills:manage");
    return <ImportPage />;
  });
}
