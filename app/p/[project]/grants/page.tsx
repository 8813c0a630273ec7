import type { ReactNode } from "react";
import { renderProjectPage, type ProjectProps } from "@/app/_server/render-page.tsx";
import { pack } from "@/components/data/packed.ts";
import { projectPath } from "@/components/data/paths.ts";
import { GrantsPage } from "@/components/grants/grants-page.tsx";
import { listGrants } from "@/lib/grants/grants.ts";

export const metadata = { title: "Grants" };

export default async function Grants({ params }: ProjectProps): Promise<ReactNode> {
  const { project } = await params;
  return renderProjectPage(project, projectPath(project, "grants"), async (scope) => (
    <GrantsPage start={pack(await listGrants(scope, {}))} />
  ));
}
