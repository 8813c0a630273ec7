import type { Queryable } from "@/lib/db/database.ts";
import type { ProjectKey } from "@/lib/db/generated/client.ts";
import { recordChange } from "@/lib/ledger/record-change.ts";
import type { Person } from "@/sdk/src/core/action/action.ts";

/** Revokes it. After the commit, signal `topics.keys`. */
export async function endKey(
  tx: Queryable,
  actor: Person,
  { id, projectId, name }: ProjectKey,
): Promise<ProjectKey> {
  await recordChange(tx, projectId, { type: "key_revoked", actor, data: { key_id: id, name } });
  return tx.prisma.projectKey.update({ where: { id }, data: { revokedAt: new Date() } });
}
