import { z } from "zod";
import type { Queryable } from "@/lib/db/database.ts";
import { topics } from "@/lib/db/signals.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { email, instant, wholePage, type Page } from "@/lib/platform/fields.ts";
import { newId } from "@/lib/platform/ids.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import { findMember } from "./credentials.ts";
import { verifyPassword } from "./passwords.ts";
import { operation, personOf, publicOperation, type UserScope } from "./scope.ts";
import { changeTeam } from "./team-change.ts";
import { allowance, countAttempt, forgiveAttempt } from "./throttle.ts";

export const SESSION_SECONDS = 30 * 24 * 60 * 60;

export interface SignInInput {
  email: string;
  password: string;
  userAgent: string;
}

export const signIn = publicOperation(
  async ({ platform, peer }, input: SignInInput): Promise<{ sessionId: string }> => {
    const { db } = platform;
    const address = email.safeParse(input.email).data ?? "";
    // The tightest comes first, so that one address can't use up an account's allowance and lock its owner out.
    const allowances = [
      allowance(10, address, peer),
      allowance(200, null, peer),
      allowance(100, address, null),
    ];
    await countAttempt(db, allowances);
    const member = await findMember(db, { email: address });
    const passwordHash = member?.user.passwordHash;
    if (!(await verifyPassword(input.password, passwordHash)) || !member) refuseCredentials();
    await forgiveAttempt(db, allowances);
    return changeTeam(platform, member.organisationId, personOf(member), async ({ tx }) => {
      // A reset or a removal may have come while the password was being checked.
      if (!(await findMember(tx, { id: member.userId, passwordHash }))) refuseCredentials();
      return openSession(tx, member.userId, input.userAgent);
    });
  },
);

function refuseCredentials(): never {
  refuse("wrong_credentials", "The email or the password is wrong.");
}

export async function openSession(
  { prisma }: Queryable,
  userId: string,
  userAgent: string,
): Promise<{ sessionId: string }> {
  const expiresAt = new Date(Date.now() + SESSION_SECONDS * 1000);
  const { id } = await prisma.session.create({
    data: { id: newId("ses"), userId, userAgent: userAgent.slice(0, 300), expiresAt },
  });
  return { sessionId: id };
}

/** `sessionId` comes from the cookie being given up, which is the proof that it is the caller's own. */
export async function signOut(platform: Platform, sessionId: string): Promise<void> {
  await endSession(platform, { id: sessionId });
}

async function endSession(
  { db, signals }: Platform,
  where: { id: string; userId?: string },
): Promise<boolean> {
  const session = await db.prisma.session.findFirst({ where });
  if (!session) return false;
  await db.prisma.session.deleteMany({ where });
  signals.send([topics.access(session.userId)]);
  return true;
}

export const sessionSchema = z
  .object({
    id: z.string(),
    user_agent: z.string(),
    created_at: instant,
    expires_at: instant,
    current: z.boolean(),
  })
  .meta({ id: "Session" });
export type SessionView = z.infer<typeof sessionSchema>;

export const listSessions = operation(
  "account:manage",
  async (scope: UserScope, _input: object): Promise<Page<SessionView>> => {
    const sessions = await scope.platform.db.prisma.session.findMany({
      where: { userId: scope.user.id, expiresAt: { gt: new Date() } },
      orderBy: { createdAt: "desc" },
    });
    return wholePage(
      sessions.map(({ id, userAgent, createdAt, expiresAt }) => ({
        id,
        user_agent: userAgent,
        created_at: createdAt.toISOString(),
        expires_at: expiresAt.toISOString(),
        current: id === scope.sessionId,
      })),
    );
  },
);

export const revokeSession = operation(
  "account:manage",
  async (
    { platform, user }: UserScope,
    { session_id }: { session_id: string },
  ): Promise<Record<string, never>> => {
    const ended = await endSession(platform, { id: session_id, userId: user.id });
    return ended ? {} : refuse("not_found", "You have no such session.");
  },
);
