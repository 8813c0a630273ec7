import type { ReactNode } from "react";
import { renderProjectPage, type ProjectProps, type SearchParams } from "@/app/_server/render-page.tsx";
import { pack } from "@/components/data/packed.ts";
import { projectPath } from "@/components/data/paths.ts";
import { CatalogPage } from "@/components/skills/catalog-page.tsx";
import { catalogQuery, listSkills } from "@/lib/skills/catalog.ts";

export const metadata = { title: "Skills" };

export default async function Skills({
  params,
  searchParams,
}: ProjectProps & { searchParams: SearchParams }): Promise<ReactNode> {
  const { project } = await params;
  const query = catalogQuery.safeParse(await searchParams).data ?? catalogQuery.parse({});
  return renderProjectPage(project, projectPath(project, "skills"), async (scope) => (
    <CatalogPage query={query} catalog={pack(await listSkills(scope, query))} />
  ));
}
