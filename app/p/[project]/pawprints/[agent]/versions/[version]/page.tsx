import type { ReactNode } from "react";
import { parameter, renderProjectPage } from "@/app/_server/render-page.tsx";
import { pack } from "@/components/data/packed.ts";
import { pawprintPath, withQuery } from "@/components/data/paths.ts";
import { TextPage } from "@/components/pawprints/history/text-page.tsx";
import { getPawprint } from "@/lib/pawprints/agents.ts";
import { getVersion } from "@/lib/pawprints/versions.ts";
import { agentIn, type AgentProps } from "../../agent-in.ts";

export const metadata = { title: "Pawprint version" };

export default async function Version({
  params,
  searchParams,
}: AgentProps<{ version: string }>): Promise<ReactNode> {
  const { project, agent: step, version } = await params;
  const [agent, line] = [agentIn(step), await parameter(searchParams, "line")];
  const here = withQuery(pawprintPath(project, agent, "versions", version), { line });
  return renderProjectPage(project, here, async (scope) => {
    const text = await getVersion(scope, { agent, version });
    const { published: latest } = await getPawprint(scope, { agent });
    return <TextPage agent={agent} line={line} start={pack({ text, latest })} />;
  });
}
