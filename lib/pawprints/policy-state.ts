import { LRUCache } from "lru-cache";
import type { Queryable } from "@/lib/db/database.ts";
import { perConsole, type Platform } from "@/lib/platform/platform.ts";
import type { PublishedPolicy } from "@/sdk/src/core/protocol/commands.ts";
import { isAcceptedSql } from "./accepted-agents.ts";

export type PolicyState = Omit<PublishedPolicy, "source"> & { accepted: boolean };

/** The JSON of an agent's `PolicyState`, for a statement with the project as $1. */
export function policyStateSql(agent: string): string {
  return `(
    SELECT json_build_object('version', published.version, 'paused', pause.paused, 'stamp', published.version + pause.switches,
      'accepted', ${isAcceptedSql(agent)})
    FROM (SELECT coalesce(max(version), 0) AS version FROM pawprint_versions v WHERE v.project_id = $1 AND v.agent = ${agent}) published,
      (SELECT coalesce(bool_or(paused), false) AS paused, coalesce(sum(switches), 0) AS switches
        FROM pauses p WHERE p.project_id = $1 AND p.agent IN ('', ${agent})) pause
  )`;
}

/** Undefined for version 0, when nothing is published. */
export async function publishedSource(
  { prisma }: Queryable,
  projectId: string,
  agent: string,
  version: number,
): Promise<string | undefined> {
  if (version === 0) return undefined;
  const where = { projectId_agent_version: { projectId, agent, version } };
  return (await prisma.pawprintVersion.findUniqueOrThrow({ where })).source;
}

/** Every process of an agent asks for a new version at once. A version's text never changes. */
const sources = perConsole(
  "published sources",
  ({ db }) =>
    new LRUCache<string, { source: string | undefined }, [projectId: string, agent: string, version: number]>(
      {
        max: 100,
        ignoreFetchAbort: true,
        fetchMethod: async (_key, _stale, { context }) => ({ source: await publishedSource(db, ...context) }),
      },
    ),
);

/** What to tell an SDK, if it knows something else. It decides some calls by this, so a new agent gets nothing. */
export async function policyNews(
  platform: Platform,
  projectId: string,
  sender: { agent: string; policy_stamp?: number },
  { accepted, ...state }: PolicyState,
): Promise<PublishedPolicy | undefined> {
  if (!accepted || state.stamp === sender.policy_stamp) return undefined;
  const context: [string, string, number] = [projectId, sender.agent, state.version];
  return { ...state, ...(await sources(platform).forceFetch(JSON.stringify(context), { context })) };
}
