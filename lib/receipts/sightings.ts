import type { ProjectScope } from "@/lib/access/scope.ts";
import type { Action } from "@/sdk/src/core/action/action.ts";

// An approval covers the reasons that were shown. A client can say what it saw with `version`; for one that
// doesn't, the console remembers who has read a request since a claim sent it back to review.

/** By action id. */
export type ShownVersions = ReadonlyMap<string, number>;

const NOTE = `
  INSERT INTO review_sightings AS s (project_id, user_id, action_id, version)
  SELECT $1, $2, key, value::int FROM json_each_text($3::text::json)
  ON CONFLICT (action_id, project_id, user_id) DO UPDATE SET version = excluded.version WHERE s.version < excluded.version`;

export async function noteShown(
  { platform, project, user }: ProjectScope,
  actions: readonly Action[],
): Promise<void> {
  const sentBack = actions.filter(({ status, returned }) => status === "pending" && returned !== undefined);
  if (sentBack.length === 0) return;
  const versions = Object.fromEntries(sentBack.map(({ id, asked }) => [id, asked]));
  await platform.db.sql(NOTE, [project.id, user.id, JSON.stringify(versions)]);
}

export async function shownVersions(
  { platform, project, user }: ProjectScope,
  decided: readonly { action_id: string; version?: number }[],
): Promise<ShownVersions> {
  const ids = decided.filter(({ version }) => version === undefined).map(({ action_id }) => action_id);
  const where = { actionId: { in: ids }, projectId: project.id, userId: user.id };
  const sightings = ids.length > 0 ? await platform.db.prisma.reviewSighting.findMany({ where }) : [];
  return new Map(sightings.map(({ actionId, version }) => [actionId, version]));
}
