import { decode } from "next-auth/jwt";
import type { Queryable } from "@/lib/db/database.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { id } from "@/lib/platform/fields.ts";
import { sha256 } from "@/lib/platform/ids.ts";
import { sign, type Platform } from "@/lib/platform/platform.ts";
import { PROJECT_KEY_PREFIX } from "@/sdk/src/core/protocol/keys.ts";
import type { Role } from "./permissions.ts";
import { reachedBy } from "./reviewers.ts";
import type { ProjectScope, PublicScope, Unchecked, UserScope } from "./scope.ts";

export const SESSION_COOKIE = "pawly.session";

const WITH_MEMBERSHIP = { user: { include: { membership: true } } } as const;

interface Member {
  id: string;
  email: string;
  membership: { organisationId: string; role: Role } | null;
}

export function cookieSecret({ secret }: Platform): string {
  return sign(secret, "session cookie");
}

export function publicScope(platform: Platform, peer: string): PublicScope {
  return { platform, peer } satisfies Unchecked<PublicScope> as PublicScope;
}

/** The cookie only names a session. Its row and the membership are read each time, so both can be revoked. */
export async function scopeOfCookie(
  platform: Platform,
  cookie: string | undefined,
  db: Queryable = platform.db,
): Promise<UserScope> {
  const claims = await decode({ token: cookie, secret: cookieSecret(platform) }).catch(() => null);
  const sessionId = claims?.sub;
  const session = sessionId
    ? await db.prisma.session.findUnique({ where: { id: sessionId }, include: WITH_MEMBERSHIP })
    : null;
  const member = session && session.expiresAt > new Date() ? session.user : undefined;
  const scope = userScope(platform, member, (tx) => scopeOfCookie(platform, cookie, tx));
  return scope
    ? { ...scope, sessionId }
    : refuse("unauthenticated", "Sign in, or send a user token as `Authorization: Bearer`.");
}

export async function scopeOfToken(
  platform: Platform,
  token: string,
  db: Queryable = platform.db,
): Promise<UserScope> {
  if (token.startsWith(PROJECT_KEY_PREFIX)) {
    refuse("forbidden", "A project key can only ask for actions. This needs a person's user token.");
  }
  const found = await db.prisma.userToken.findUnique({
    where: { hash: sha256(token) },
    include: WITH_MEMBERSHIP,
  });
  const scope = userScope(platform, found?.user, (tx) => scopeOfToken(platform, token, tx));
  return scope ?? refuse("unauthenticated", "This user token is not known. It may have been revoked.");
}

function userScope(
  platform: Platform,
  member: Member | undefined,
  recheck: UserScope["recheck"],
): UserScope | undefined {
  if (!member?.membership) return undefined;
  const { organisationId, role } = member.membership;
  const user = { id: member.id, email: member.email };
  return { platform, user, organisationId, role, recheck } satisfies Unchecked<UserScope> as UserScope;
}

/** A project that one isn't in is as good as missing. */
export async function enterProject(
  scope: UserScope,
  projectId: string,
  db: Queryable = scope.platform.db,
): Promise<ProjectScope> {
  const project = id.safeParse(projectId).success
    ? await db.prisma.project.findFirst({
        where: { id: projectId, ...reachedBy(scope.user.id) },
        select: { id: true, name: true, isDemo: true },
      })
    : null;
  return project
    ? { ...scope, project, recheck: async (tx) => enterProject(await scope.recheck(tx), projectId, tx) }
    : refuse("not_found", "There is no such project, or you have no access to it.");
}
