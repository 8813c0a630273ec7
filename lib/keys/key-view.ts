import { z } from "zod";
import { endOf } from "@/lib/access/agent-scope.ts";
import type { ProjectKey } from "@/lib/db/generated/client.ts";
import { instant } from "@/lib/platform/fields.ts";

export const keySchema = z
  .object({
    id: z.string(),
    name: z.string(),
    prefix: z.string().describe("The key's first characters."),
    status: z.enum(["active", "expired", "revoked"]),
    agent: z.string().nullable().describe("The only agent that may use it."),
    created_at: instant,
    last_used_at: instant.nullable().describe("To within a minute."),
    expires_at: instant.nullable(),
    revoked_at: instant.nullable(),
    replaced_by: z.string().nullable().describe("The key that it was rotated to."),
  })
  .meta({ id: "ProjectKey" });
export type KeyView = z.infer<typeof keySchema>;

export const issuedKeySchema = keySchema.extend({ api_key: z.string().describe("Shown only this once.") });
export type IssuedKey = z.infer<typeof issuedKeySchema>;

export function keyView(key: ProjectKey): KeyView {
  return {
    id: key.id,
    name: key.name,
    prefix: key.prefix,
    status: endOf(key) ?? "active",
    agent: key.agent,
    created_at: key.createdAt.toISOString(),
    last_used_at: key.lastUsedAt?.toISOString() ?? null,
    expires_at: key.expiresAt?.toISOString() ?? null,
    revoked_at: key.revokedAt?.toISOString() ?? null,
    replaced_by: key.replacedById,
  };
}
