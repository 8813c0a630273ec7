import { canSendMail, sendMail, type Mail } from "@/lib/mail/send-mail.ts";
import { logFault } from "@/lib/platform/log.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import { messageOf } from "@/sdk/src/core/refusal.ts";
import { RESET_MINUTES } from "./reset-link.ts";

export const MAIL_OUTCOMES = ["sent", "failed", "not_set_up"] as const;

/** These hold a secret, so they don't wait in an outbox: a mail that fails is asked for again. */
export async function tryToMail(platform: Platform, mail: Mail): Promise<(typeof MAIL_OUTCOMES)[number]> {
  if (!canSendMail(platform)) return "not_set_up";
  try {
    await sendMail(platform, mail);
    return "sent";
  } catch (error) {
    // A mail filter's refusal may quote the link that it took offence at.
    logFault(`Mailing "${mail.subject}" failed`, messageOf(error).replace(/token(=|%3D)\S+/gi, "token=…"));
    return "failed";
  }
}

export function invitationMail(
  invitation: { email: string; role: string; invited_by: string; expires_at: string },
  link: string,
): Mail {
  const { email, role, invited_by, expires_at } = invitation;
  return {
    to: email,
    subject: "You are invited to Pawly",
    text: [
      `${invited_by} invited you to Pawly, where your team reviews what its AI agents ask to do. Your role: ${role}.`,
      link,
      `The link works once, until ${new Date(expires_at).toUTCString()}.`,
    ].join("\n\n"),
  };
}

export function resetMail(email: string, link: string): Mail {
  return {
    to: email,
    subject: "Reset your Pawly password",
    text: [
      "Open this link to choose a new password:",
      link,
      `It works once, for ${RESET_MINUTES} minutes. If you didn't ask for it, ignore this mail: nothing has changed.`,
    ].join("\n\n"),
  };
}
