import type { ReactNode } from "react";
import { parameter, renderProjectPage } from "@/app/_server/render-page.tsx";
import { pack } from "@/components/data/packed.ts";
import { pawprintPath, withQuery } from "@/components/data/paths.ts";
import { TextPage } from "@/components/pawprints/history/text-page.tsx";
import { getFile } from "@/lib/pawprints/agents.ts";
import { agentIn, type AgentProps } from "../../agent-in.ts";

export const metadata = { title: "Reported file" };

export default async function ReportedFile({
  params,
  searchParams,
}: AgentProps<{ hash: string }>): Promise<ReactNode> {
  const { project, agent: step, hash } = await params;
  const [agent, line] = [agentIn(step), await parameter(searchParams, "line")];
  const here = withQuery(pawprintPath(project, agent, "files", hash), { line });
  return renderProjectPage(project, here, async (scope) => (
    <TextPage agent={agent} line={line} start={pack({ text: await getFile(scope, { agent, hash }) })} />
  ));
}
