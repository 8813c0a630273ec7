import { personOf, type UserScope } from "@/lib/access/scope.ts";
import type { Queryable } from "@/lib/db/database.ts";
import { issueKey, type KeyFields } from "@/lib/keys/issue-key.ts";
import { sha256 } from "@/lib/platform/ids.ts";
import { sign } from "@/lib/platform/platform.ts";
import { projectKey, SECRET_LENGTH } from "@/sdk/src/core/protocol/keys.ts";

/** One key for every run, until someone ends it. Any instance can derive it again, so it needn't be stored. */
export async function demoKey(tx: Queryable, scope: UserScope, fields: KeyFields): Promise<string> {
  const { projectId } = fields;
  const secretOf = (keyId: string): string =>
    sign(scope.platform.secret, "demo key", keyId).slice(0, SECRET_LENGTH);
  const lasting = await tx.prisma.projectKey.findMany({
    where: { projectId, revokedAt: null, expiresAt: null },
  });
  for (const { id, hash } of lasting) {
    const key = projectKey(secretOf(id), projectId);
    if (sha256(key) === hash) return key;
  }
  return (await issueKey(tx, personOf(scope), fields, secretOf)).api_key;
}
