import type { ReactNode } from "react";
import {
  parameter,
  renderProjectPage,
  type ProjectProps,
  type SearchParams,
} from "@/app/_server/render-page.tsx";
import { projectPath } from "@/components/data/paths.ts";
import { Marketplace } from "@/components/skills/marketplace.tsx";
import { searchMarketplace } from "@/lib/skills/catalog.ts";

export const metadata = { title: "Marketplace" };

export default async function Listings({
  params,
  searchParams,
}: ProjectProps & { searchParams: SearchParams }): Promise<ReactNode> {
  const { project } = await params;
  const q = (await parameter(searchParams, "q")) ?? "";
  return renderProjectPage(project, projectPath(project, "skills", "marketplace"), async (scope) => (
    <Marketplace q={q} listings={(await searchMarketplace(scope, { q })).items} />
  ));
}
