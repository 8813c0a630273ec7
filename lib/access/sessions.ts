import { z } from "zod";
import { refuse } from "@/lib/platform/errors.ts";
import { email, instant, wholePage, type Page } from "@/lib/platform/fields.ts";
import { newId } from "@/lib/platform/ids.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import { verifyPassword } from "./passwords.ts";
import { operation, publicOperation, type UserScope } from "./scope.ts";
import { countAttempt, forgiveAttempt } from "./throttle.ts";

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
    await countAttempt(db, address, peer);
    const user = await db.prisma.user.findFirst({ where: { email: address, membership: { isNot: null } } });
    if (!(await verifyPassword(input.password, user?.passwordHash)) || !user) {
      refuse("wrong_credentials", "The email or the password is wrong.");
    }
    await forgiveAttempt(db, address, peer);
    const session = await db.prisma.session.create({
      data: {
        id: newId("ses"),
        userId: user.id,
        userAgent: input.userAgent.slice(0, 300),
        expiresAt: new Date(Date.now() + SESSION_SECONDS * 1000),
      },
    });
    return { sessionId: session.id };
  },
);

/** `sessionId` comes from the cookie being given up, which is the proof that it is the caller's own. */
export async function signOut({ db }: Platform, sessionId: string): Promise<void> {
  await db.prisma.session.deleteMany({ where: { id: sessionId } });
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
    const { count } = await platform.db.prisma.session.deleteMany({
      where: { id: session_id, userId: user.id },
    });
    return count > 0 ? {} : refuse("not_found", "You have no such session.");
  },
);
