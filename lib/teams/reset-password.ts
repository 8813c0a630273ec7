import type { z } from "zod";
import { findMember, replaceCredentials } from "@/lib/access/credentials.ts";
import { hashPassword } from "@/lib/access/passwords.ts";
import { publicOperation } from "@/lib/access/scope.ts";
import { changeTeam } from "@/lib/access/team-change.ts";
import { allowance, countAttempt } from "@/lib/access/throttle.ts";
import type { Queryable } from "@/lib/db/database.ts";
import { canSendMail } from "@/lib/mail/send-mail.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { consoleUrl, type Platform } from "@/lib/platform/platform.ts";
import { findOpenInvitation, join, type linkInput, type OpenInvitation, type tokenInput } from "./join.ts";
import { resetMail, tryToMail } from "./mails.ts";
import { readResetToken, RESET_MINUTES, resetCommand, resetLink, type Reset } from "./reset-link.ts";

export const requestReset = publicOperation(
  async ({ platform, peer }, { email }: { email: string }): Promise<Record<string, never>> => {
    if (!canSendMail(platform)) {
      refuse(
        "no_reset_by_mail",
        `This console can't send mail. Whoever runs it can make you a link with \`${resetCommand(platform)}\`.`,
      );
    }
    await countAttempt(platform.db, [allowance(50, "reset", null, peer), allowance(3, "reset", email, null)]);
    // A password would take someone who has none around the provider's second factor, and its off-boarding.
    const hasPassword = platform.config.oidc && { passwordHash: { not: null } };
    const members = await platform.db.prisma.membership.count({ where: { user: { email, ...hasPassword } } });
    // After the answer, so that its timing says nothing.
    if (members > 0) setImmediate(() => void mailResetLink(platform, email));
    return {};
  },
);

async function mailResetLink(platform: Platform, email: string): Promise<void> {
  const link = resetLink(consoleUrl(platform), platform.secret, { email, via: "mail", madeAt: Date.now() });
  await tryToMail(platform, resetMail(email, link));
}

interface Resettable extends Reset {
  userId: string;
  organisationId: string;
  /** For a former member who was invited again. Without mail or single sign-on, this is their way back. */
  invitation: OpenInvitation | null;
}

async function resettable(db: Queryable, secret: string, token: string): Promise<Resettable> {
  const reset = readResetToken(secret, token) ?? refuseLink();
  const { email, madeAt } = reset;
  const user = await db.prisma.user.findFirst({
    where: { email, credentialsChangedAt: { lt: new Date(madeAt) } },
  });
  const member = await findMember(db, { email });
  const invitation = member ? null : await findOpenInvitation(db, { email });
  const organisationId = (member ?? invitation)?.organisationId;
  return user && organisationId ? { ...reset, userId: user.id, organisationId, invitation } : refuseLink();
}

function refuseLink(): never {
  refuse(
    "link_not_valid",
    `A reset link works once, for ${RESET_MINUTES} minutes, and only for a member. Ask for a new one.`,
  );
}

/** Changes nothing, since mail scanners open links. */
export const previewReset = publicOperation(
  async ({ platform }, { token }: z.infer<typeof tokenInput>): Promise<{ email: string }> => ({
    email: (await resettable(platform.db, platform.secret, token)).email,
  }),
);

export const resetPassword = publicOperation(
  async ({ platform }, { token, password }: z.infer<typeof linkInput>): Promise<{ email: string }> => {
    const { userId, email, organisationId } = await resettable(platform.db, platform.secret, token);
    const passwordHash = await hashPassword(password);
    return changeTeam(platform, organisationId, { id: userId, name: email }, async (change) => {
      const { invitation, madeAt, via } = await resettable(change.tx, platform.secret, token);
      if (invitation) await join(change, invitation, "reset");
      // The link must die even if the clock that made it is ahead of this one.
      await replaceCredentials(change, userId, passwordHash, new Date(Math.max(Date.now(), madeAt)));
      await change.record("password_reset", { via });
      return { email };
    });
  },
);
