import type { ReactNode } from "react";
import { renderProjectPage, type ProjectProps } from "@/app/_server/render-page.tsx";
import { projectPath } from "@/components/data/paths.ts";
import { KeysPage } from "@/components/keys/keys-page.tsx";
import { listKeys } from "@/lib/keys/keys.ts";
import { listAgents } from "@/lib/pawprints/agents.ts";

export const metadata = { title: "Keys" };

export default async function Keys({ params }: ProjectProps): Promise<ReactNode> {
  const { project } = await params;
  return renderProjectPage(project, projectPath(project, "keys"), async (scope) => {
    const [keys, agents] = await Promise.all([listKeys(scope, {}), listAgents(scope, {})]);
    return <KeysPage projectId={project} keys={keys.items} agents={agents.items.map(({ agent }) => agent)} />;
  });
}
