import type { ReactNode } from "react";
import { renderProjectPage } from "@/app/_server/render-page.tsx";
import { pack } from "@/components/data/packed.ts";
import { pawprintPath } from "@/components/data/paths.ts";
import { AcceptPage } from "@/components/pawprints/accept-page.tsx";
import { getAcceptance, listWaitingAgents } from "@/lib/pawprints/waiting-agents.ts";
import { agentIn, type AgentProps } from "../agent-in.ts";

export const metadata = { title: "Accept an agent" };

export default async function Accept({ params }: AgentProps): Promise<ReactNode> {
  const { project, agent: step } = await params;
  const agent = agentIn(step);
  return renderProjectPage(project, pawprintPath(project, agent, "accept"), async (scope) => {
    const waiting = (await listWaitingAgents(scope, {})).items.find((item) => item.agent === agent);
    return <AcceptPage start={pack({ ...(await getAcceptance(scope, { agent })), waiting })} />;
  });
}
