import type { ReactNode } from "react";
import { renderProjectPage } from "@/app/_server/render-page.tsx";
import { pack } from "@/components/data/packed.ts";
import { pawprintPath } from "@/components/data/paths.ts";
import { EditorPage } from "@/components/pawprints/editor-page.tsx";
import { getPawprint } from "@/lib/pawprints/agents.ts";
import { agentIn, type AgentProps } from "./agent-in.ts";

export const metadata = { title: "Pawprint editor" };

export default async function Editor({ params }: AgentProps): Promise<ReactNode> {
  const { project, agent: step } = await params;
  const agent = agentIn(step);
  return renderProjectPage(project, pawprintPath(project, agent), async (scope) => (
    <EditorPage userId={scope.user.id} start={pack(await getPawprint(scope, { agent }))} />
  ));
}
