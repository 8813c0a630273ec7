import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { renderProjectPage, type ProjectProps } from "@/app/_server/render-page.tsx";
import { projectPath } from "@/components/data/paths.ts";
import { ListingPage } from "@/components/skills/marketplace.tsx";
import { listTestAgents, searchMarketplace } from "@/lib/skills/catalog.ts";

export const metadata = { title: "Marketplace" };

export default async function Listing({ params }: ProjectProps<{ listing: string }>): Promise<ReactNode> {
  const { project, listing } = await params;
  return renderProjectPage(project, projectPath(project, "skills", "marketplace", listing), async (scope) => {
    const { items } = await searchMarketplace(scope, { q: "" });
    const found = items.find(({ id }) => id === listing) ?? notFound();
    return <ListingPage listing={found} agents={await listTestAgents(scope, {})} />;
  });
}
