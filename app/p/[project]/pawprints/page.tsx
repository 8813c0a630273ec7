import type { ReactNode } from "react";
import { renderProjectPage, type ProjectProps } from "@/app/_server/render-page.tsx";
import { pack } from "@/components/data/packed.ts";
import { projectPath } from "@/components/data/paths.ts";
import { AgentsPage } from "@/components/pawprints/agents-page.tsx";
import { listAgents } from "@/lib/pawprints/agents.ts";
import { listWaitingAgents } from "@/lib/pawprints/waiting-agents.ts";

export const metadata = { title: "Pawprints" };

export default async function Pawprints({ params }: ProjectProps): Promise<ReactNode> {
  const { project } = await params;
  return renderProjectPage(project, projectPath(project, "pawprints"), async (scope) => {
    const [known, refused] = await Promise.all([listAgents(scope, {}), listWaitingAgents(scope, {})]);
    return <AgentsPage start={pack({ items: known.items, waiting: refused.items })} />;
  });
}
