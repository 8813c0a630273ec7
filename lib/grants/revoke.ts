import type { Queryable } from "@/lib/db/database.ts";
import type { Grant } from "@/lib/db/generated/client.ts";
import { recordChange } from "@/lib/ledger/record-change.ts";
import type { Person } from "@/sdk/src/core/action/action.ts";
import type { GrantDefinition } from "./live-grants.ts";

export async function revoke(tx: Queryable, actor: Person, { id, projectId, agent }: Grant): Promise<Grant> {
  await recordChange(tx, projectId, { type: "grant_revoked", actor, data: { grant_id: id, agent } });
  return tx.prisma.grant.update({ where: { id }, data: { revokedAt: new Date() } });
}

/** For someone who is removed. Left to lapse, their grants would count again if they were invited back. */
export async function revokeGrantsOf(tx: Queryable, actor: Person, makerId: string): Promise<void> {
  const open = await tx.prisma.grant.findMany({ where: { revokedAt: null, expiresAt: { gt: new Date() } } });
  for (const grant of open) {
    const { terms } = JSON.parse(grant.definition) as GrantDefinition;
    if (terms.by.id === makerId && grant.uses < grant.maxUses) await revoke(tx, actor, grant);
  }
}
