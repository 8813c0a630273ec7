import { z } from "zod";
import { findMember, replaceCredentials } from "@/lib/access/credentials.ts";
import { personOf, publicOperation } from "@/lib/access/scope.ts";
import { openSession } from "@/lib/access/sessions.ts";
import { changeTeam, type TeamChange } from "@/lib/access/team-change.ts";
import type { Queryable } from "@/lib/db/database.ts";
import { email as emailField } from "@/lib/platform/fields.ts";
import type { Person } from "@/sdk/src/core/action/action.ts";
import { Refusal } from "@/sdk/src/core/refusal.ts";
import { findOpenInvitation, join, personWithEmail, type OpenInvitation } from "./join.ts";

/** The sign-in page has the words for each. */
export type SsoRefusal = "sso_unverified" | "sso_not_invited" | "sso_other_identity";

const claimsSchema = z.object({
  iss: z.string().min(1),
  sub: z.string().min(1).max(255),
  email: emailField.optional().catch(undefined),
  // Some providers send it as text.
  email_verified: z
    .unknown()
    .optional()
    .transform((value) => value === true || value === "true"),
});
type Claims = z.infer<typeof claimsSchema>;

interface Admission {
  organisationId: string;
  person: Person;
  /** Whether this issuer and subject have signed in before. */
  known: boolean;
  unproven?: boolean;
  invitation?: OpenInvitation;
}

/** `claims` must come from an ID token that was checked against the configured provider. */
export const signInWithSso = publicOperation(
  async ({ platform }, input: { claims: unknown; userAgent: string }): Promise<{ sessionId: string }> => {
    const claims = claimsSchema.parse(input.claims);
    for (;;) {
      const { organisationId, person } = await admit(platform.db, claims);
      const session = await changeTeam(platform, organisationId, person, async (change) => {
        const admission = await admit(change.tx, claims);
        // They joined in another tab meanwhile, under another id than the one made up here.
        if (admission.person.id !== person.id && !admission.invitation) return undefined;
        if (!admission.known) await link(change, claims, admission);
        return openSession(change.tx, person.id, input.userAgent);
      });
      if (session) return session;
    }
  },
);

async function admit(
  db: Queryable,
  { iss: issuer, sub: subject, email, email_verified }: Claims,
): Promise<Admission> {
  const known = await findMember(db, { identities: { some: { issuer, subject } } });
  if (known) return { organisationId: known.organisationId, person: personOf(known), known: true };
  if (!email || !email_verified) turnAway("sso_unverified");

  const member = await findMember(db, { email });
  if (member) {
    // Providers give an address to someone else once its holder has left.
    if (await db.prisma.ssoIdentity.count({ where: { userId: member.userId, issuer } }))
      turnAway("sso_other_identity");
    const { organisationId, user } = member;
    return { organisationId, person: personOf(member), known: false, unproven: user.unproven };
  }
  const invitation = (await findOpenInvitation(db, { email })) ?? turnAway("sso_not_invited");
  const { organisationId } = invitation;
  return { organisationId, person: await personWithEmail(db, email), known: false, invitation };
}

async function link(
  change: TeamChange,
  { iss: issuer, sub: subject }: Claims,
  admission: Admission,
): Promise<void> {
  const { invitation, unproven = false } = admission;
  const userId = change.actor.id;
  if (invitation) await join(change, invitation, "sso");
  // Their inviter could have used the link first, and would otherwise keep a way into the account.
  if (unproven) await replaceCredentials(change, userId, null);
  await change.tx.prisma.ssoIdentity.create({ data: { issuer, subject, userId } });
  await change.record("sso_linked", { issuer, ended_credentials: unproven });
}

function turnAway(code: SsoRefusal): never {
  throw new Refusal(code, "Single sign-on was refused.");
}
