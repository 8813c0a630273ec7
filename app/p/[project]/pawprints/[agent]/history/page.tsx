import type { ReactNode } from "react";
import { parameters, renderProjectPage } from "@/app/_server/render-page.tsx";
import { pack } from "@/components/data/packed.ts";
import { pawprintPath, withQuery } from "@/components/data/paths.ts";
import { HistoryPage, type Comparison } from "@/components/pawprints/history/history-page.tsx";
import type { ProjectScope } from "@/lib/access/scope.ts";
import { getPawprint } from "@/lib/pawprints/agents.ts";
import { getVersion, listVersions } from "@/lib/pawprints/versions.ts";
import { pageQuery } from "@/lib/platform/fields.ts";
import { agentIn, type AgentProps } from "../agent-in.ts";

export const metadata = { title: "Pawprint history" };

type Query = Record<"from" | "to" | "cursor", string | undefined>;

export default async function History({ params, searchParams }: AgentProps): Promise<ReactNode> {
  const { project, agent: step } = await params;
  const agent = agentIn(step);
  const query = await parameters(searchParams, "from", "to", "cursor");
  return renderProjectPage(
    project,
    withQuery(pawprintPath(project, agent, "history"), query),
    async (scope) => <HistoryPage agent={agent} start={pack(await compare(scope, agent, query))} />,
  );
}

/** By default, what the latest version changed. */
async function compare(scope: ProjectScope, agent: string, query: Query): Promise<Comparison | null> {
  const { published: latest } = await getPawprint(scope, { agent });
  if (!latest) return null;
  const page = pageQuery.safeParse({ cursor: query.cursor }).data ?? pageQuery.parse({});
  const to = query.to ? await getVersion(scope, { agent, version: query.to }) : latest;
  const earlier = query.from ?? String(to.version - 1);
  const from = earlier === "0" ? null : await getVersion(scope, { agent, version: earlier });
  return { versions: await listVersions(scope, { agent, ...page }), cursor: page.cursor, latest, from, to };
}
