import type { Queryable } from "@/lib/db/database.ts";
import { recordChange } from "@/lib/ledger/record-change.ts";
import { newId, newSecret, sha256 } from "@/lib/platform/ids.ts";
import type { Person } from "@/sdk/src/core/action/action.ts";
import { PROJECT_KEY_PREFIX, projectKey } from "@/sdk/src/core/protocol/keys.ts";
import { keyView, type IssuedKey } from "./key-view.ts";

export interface KeyFields {
  projectId: string;
  name: string;
  agent?: string | null;
  expiresAt?: Date | null;
}

/** Only the key's hash and prefix are stored. */
export async function issueKey(
  tx: Queryable,
  issuer: Person,
  fields: KeyFields,
  secretOf: (keyId: string) => string = () => newSecret(),
): Promise<IssuedKey> {
  const id = newId("key");
  const secret = projectKey(secretOf(id), fields.projectId);
  const prefix = secret.slice(0, PROJECT_KEY_PREFIX.length + 6);
  const key = keyView(
    await tx.prisma.projectKey.create({
      data: { id, ...fields, prefix, hash: sha256(secret) },
    }),
  );
  const data = { key_id: key.id, name: key.name, prefix, agent: key.agent, expires_at: key.expires_at };
  await recordChange(tx, fields.projectId, { type: "key_created", actor: issuer, data });
  return { ...key, api_key: secret };
}
