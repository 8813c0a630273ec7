// Once a project has a published Pawprint, an agent could escape it by asking under another id. So new ids are refused.
import type { AgentScope } from "@/lib/access/scope.ts";
import { onlyRow, type Queryable } from "@/lib/db/database.ts";
import { topics } from "@/lib/db/signals.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { consoleUrl } from "@/lib/platform/platform.ts";

export const MOST_WAITING = 100;

/** Whether the agent may ask for decisions, for a statement with the project as $1. */
export function isAcceptedSql(agent: string): string {
  return `(
    EXISTS (SELECT FROM pawprint_versions own WHERE own.project_id = $1 AND own.agent = ${agent})
    OR NOT EXISTS (SELECT FROM pawprint_versions others WHERE others.project_id = $1)
    OR EXISTS (SELECT FROM accepted_agents known WHERE known.project_id = $1 AND known.agent = ${agent})
    OR EXISTS (SELECT FROM project_keys pinned WHERE pinned.project_id = $1 AND pinned.agent = ${agent})
  )`;
}

export async function isAccepted({ sql }: Queryable, projectId: string, agent: string): Promise<boolean> {
  const statement = `SELECT ${isAcceptedSql("$2")} AS accepted`;
  return onlyRow(await sql<{ accepted: boolean }>(statement, [projectId, agent])).accepted;
}

const ACCEPT_RECORDED = `
  INSERT INTO accepted_agents (project_id, agent)
  SELECT DISTINCT project_id, agent FROM actions
  WHERE project_id = $1 AND NOT EXISTS (SELECT FROM pawprint_versions WHERE project_id = $1)
  ON CONFLICT DO NOTHING`;

/** Call it before storing a version. It acts only before the first: any key can make a record under any id. */
export async function acceptRecordedAgents({ sql }: Queryable, projectId: string): Promise<void> {
  await sql(ACCEPT_RECORDED, [projectId]);
}

const ADD_WAITING = `
  INSERT INTO waiting_agents (project_id, agent, key_id, asked_at) VALUES ($1, $2, $3, clock_timestamp())
  ON CONFLICT (project_id, agent) DO UPDATE SET key_id = excluded.key_id, asked_at = excluded.asked_at`;

const DROP_OLDEST = `
  DELETE FROM waiting_agents WHERE project_id = $1 AND agent IN (
    SELECT agent FROM waiting_agents WHERE project_id = $1 AND agent NOT IN (
      SELECT agent FROM waiting_agents WHERE project_id = $1 ORDER BY asked_at DESC LIMIT ${MOST_WAITING}
    ) FOR UPDATE SKIP LOCKED
  )`;

/** Lists the agent as waiting, and refuses it with a link. The link works even after newer ids push it off the list. */
export async function refuseNewAgent(
  { platform, projectId, keyId }: AgentScope,
  agent: string,
): Promise<never> {
  await platform.db.sql(ADD_WAITING, [projectId, agent, keyId]);
  await platform.db.sql(DROP_OLDEST, [projectId]);
  platform.signals.send([topics.project(projectId)]);
  const link = `${consoleUrl(platform)}/p/${projectId}/pawprints/${encodeURIComponent(agent)}/accept`;
  return refuse(
    "agent_not_accepted",
    `The agent ${agent} is new to this project, so its calls are refused. A developer can accept it at ${link}`,
  );
}
