import { z } from "zod";
import type { Queryable } from "@/lib/db/database.ts";
import type { UserToken } from "@/lib/db/generated/client.ts";
import { topics } from "@/lib/db/signals.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { instant, wholePage, type Page } from "@/lib/platform/fields.ts";
import { newId, newSecret, sha256 } from "@/lib/platform/ids.ts";
import { USER_TOKEN_PREFIX } from "@/sdk/src/core/protocol/keys.ts";
import { operation, type UserScope } from "./scope.ts";
import { teamOperation, type TeamChange } from "./team-change.ts";

export const tokenSchema = z
  .object({ id: z.string(), name: z.string(), prefix: z.string(), created_at: instant })
  .meta({ id: "UserToken" });
export type TokenView = z.infer<typeof tokenSchema>;

export const issuedTokenSchema = tokenSchema.extend({
  user_token: z.string().describe("Shown only this once."),
});
export type IssuedToken = z.infer<typeof issuedTokenSchema>;

function viewOf({ id, name, prefix, createdAt }: UserToken): TokenView {
  return { id, name, prefix, created_at: createdAt.toISOString() };
}

export async function issueToken({ prisma }: Queryable, userId: string, name: string): Promise<IssuedToken> {
  const secret = USER_TOKEN_PREFIX + newSecret();
  const prefix = secret.slice(0, USER_TOKEN_PREFIX.length + 6);
  const token = await prisma.userToken.create({
    data: { id: newId("tok"), userId, name, prefix, hash: sha256(secret) },
  });
  return { ...viewOf(token), user_token: secret };
}

/** A token for whoever makes the change, with its event in the ledger. */
export async function issueOwnToken({ tx, actor, record }: TeamChange, name: string): Promise<IssuedToken> {
  const token = await issueToken(tx, actor.id, name);
  await record("token_created", { token_id: token.id, name });
  return token;
}

export const createToken = teamOperation("account:manage", (change, { name }: { name: string }) =>
  issueOwnToken(change, name),
);

export const listTokens = operation(
  "account:manage",
  async ({ platform, user }: UserScope, _input: object): Promise<Page<TokenView>> => {
    const tokens = await platform.db.prisma.userToken.findMany({
      where: { userId: user.id },
      orderBy: { createdAt: "desc" },
    });
    return wholePage(tokens.map(viewOf));
  },
);

export const revokeToken = teamOperation(
  "account:manage",
  async ({ tx, actor, record, wake }, { token_id }: { token_id: string }): Promise<Record<string, never>> => {
    const { name } =
      (await tx.prisma.userToken.findFirst({ where: { id: token_id, userId: actor.id } })) ??
      refuse("not_found", "You have no such token.");
    await tx.prisma.userToken.delete({ where: { id: token_id } });
    await record("token_revoked", { token_id, name });
    wake(topics.access(actor.id));
    return {};
  },
);
