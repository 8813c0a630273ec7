import { z } from "zod";
import { endOf } from "@/lib/access/agent-scope.ts";
import { operation, personOf, type ProjectScope } from "@/lib/access/scope.ts";
import type { Queryable } from "@/lib/db/database.ts";
import type { ProjectKey } from "@/lib/db/generated/client.ts";
import { topics } from "@/lib/db/signals.ts";
import { changeUnderLock } from "@/lib/ledger/change-under-lock.ts";
import { recordChange } from "@/lib/ledger/record-change.ts";
import { refuse } from "@/lib/platform/errors.ts";
import {
  agentId,
  displayName,
  instant,
  overlapSeconds,
  wholePage,
  type Page,
} from "@/lib/platform/fields.ts";
import { endKey } from "./end-key.ts";
import { issueKey } from "./issue-key.ts";
import { keyView, type KeyView } from "./key-view.ts";

export const createKeyInput = z.object({
  name: displayName,
  agent: z.string().trim().pipe(agentId).nullish().describe("Pins the key to the Pawprint with this id."),
  expires_at: instant.refine((time) => Date.parse(time) > Date.now(), "must be in the future").nullish(),
});

export const rotateKeyInput = z.object({
  overlap_seconds: overlapSeconds.describe("How long the old key goes on working."),
});

export const listKeys = operation(
  "keys:manage",
  async ({ platform, project }: ProjectScope, _input: object): Promise<Page<KeyView>> => {
    const keys = await platform.db.prisma.projectKey.findMany({
      where: { projectId: project.id },
      orderBy: { createdAt: "desc" },
    });
    return wholePage(keys.map(keyView));
  },
);

export const createKey = operation(
  "keys:manage",
  (scope: ProjectScope, { name, agent, expires_at }: z.infer<typeof createKeyInput>) => {
    const fields = {
      projectId: scope.project.id,
      name,
      agent,
      expiresAt: expires_at ? new Date(expires_at) : null,
    };
    return scope.platform.db.transaction((tx) => issueKey(tx, personOf(scope), fields));
  },
);

/** The new key has the old one's name, pin and lifetime. */
export const rotateKey = operation(
  "keys:manage",
  (scope: ProjectScope, input: z.infer<typeof rotateKeyInput> & { key_id: string }) =>
    changeKey(scope, input.key_id, async (tx, old) => {
      if (endOf(old) || old.replacedById) {
        refuse(
          "key_not_active",
          `The key "${old.name}" is ${endOf(old) ?? "rotated already"}. Create a new key instead.`,
        );
      }
      const { projectId, name, agent, expiresAt, createdAt } = old;
      const now = Date.now();
      const sameLifetime = expiresAt && new Date(now + expiresAt.getTime() - createdAt.getTime());
      const key = await issueKey(tx, personOf(scope), { projectId, name, agent, expiresAt: sameLifetime });
      const ends = new Date(Math.min(now + input.overlap_seconds * 1000, expiresAt?.getTime() ?? Infinity));
      await tx.prisma.projectKey.update({
        where: { id: old.id },
        data: { expiresAt: ends, replacedById: key.id },
      });
      const data = { key_id: old.id, name, replaced_by: key.id, expires_at: ends.toISOString() };
      await recordChange(tx, projectId, { type: "key_rotated", actor: personOf(scope), data });
      return key;
    }),
);

export const revokeKey = operation("keys:manage", (scope: ProjectScope, { key_id }: { key_id: string }) =>
  changeKey(scope, key_id, async (tx, key) =>
    keyView(key.revokedAt ? key : await endKey(tx, personOf(scope), key)),
  ),
);

function changeKey<Result>(
  { platform, project }: ProjectScope,
  keyId: string,
  change: (tx: Queryable, key: ProjectKey) => Promise<Result>,
): Promise<Result> {
  return changeUnderLock(platform, project.id, [topics.keys], async (tx) => {
    const key = await tx.prisma.projectKey.findFirst({ where: { id: keyId, projectId: project.id } });
    return key ? change(tx, key) : refuse("not_found", "This project has no such key.");
  });
}
