import type { Skill } from "@/lib/db/generated/client.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import { nameKey } from "@/sdk/src/core/policy/names.ts";
import { openCredential } from "./credential.ts";
import type { HostedDefinition } from "./definition.ts";
import { HostedSkill } from "./hosted-skill.ts";

type Row = Pick<Skill, "id" | "definition" | "sealedCredential">;

const HOSTED = `SELECT id, definition, sealed_credential AS "sealedCredential" FROM skills
  WHERE project_id = $1 AND kind = 'hosted' AND agent = ''`;

export function hostedOf(platform: Platform, row: Row): HostedSkill {
  const definition = JSON.parse(row.definition) as HostedDefinition;
  return new HostedSkill(platform, definition, openCredential(platform, row, definition));
}

/** By its id or its name. It is read for each call, so that every console goes by the latest edit. */
export async function findHosted(
  platform: Platform,
  projectId: string,
  named: { name: string; id?: string },
): Promise<HostedSkill | undefined> {
  const first = async (column: string, value: string): Promise<Row | undefined> =>
    (await platform.db.sql<Row>(`${HOSTED} AND ${column} = $2`, [projectId, value]))[0];
  const byId = named.id?.startsWith("skl_") && (await first("id", named.id));
  const row = byId || (await first("name_key", nameKey(named.name)));
  return row ? hostedOf(platform, row) : undefined;
}
