import { createTransport } from "nodemailer";
import type { Platform } from "@/lib/platform/platform.ts";

const TIMEOUT_MS = 10_000;

/** Plain text only, so nothing in it can become markup. */
export interface Mail {
  to: string;
  subject: string;
  text: string;
}

export function canSendMail({ config }: Platform): boolean {
  return config.mail !== undefined;
}

/** Resolves once the operator's SMTP server has taken it. */
export async function sendMail({ config }: Platform, mail: Mail): Promise<void> {
  if (!config.mail) throw new Error("No mail server is set up. Set PAWLY_SMTP_URL and PAWLY_MAIL_FROM.");
  const { url, from } = config.mail;
  const timeouts = { connectionTimeout: TIMEOUT_MS, greetingTimeout: TIMEOUT_MS, socketTimeout: TIMEOUT_MS };
  await createTransport({ url, ...timeouts }).sendMail({ from, ...mail });
}
