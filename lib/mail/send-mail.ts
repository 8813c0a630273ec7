import { createTransport } from "nodemailer";
import type { Platform } from "@/lib/platform/platform.ts";

const TIMEOUT_MS = 10_000;
const TIMEOUTS = ["dnsTimeout", "connectionTimeout", "greetingTimeout", "socketTimeout"];

export const NO_MAIL_SERVER = "No mail server is set up. Set PAWLY_SMTP_URL and PAWLY_MAIL_FROM.";

/** Plain text only, so nothing in it can become markup. */
export interface Mail {
  to: string;
  subject: string;
  text: string;
  /** Stays the same when a mail is sent again, so that a mailbox can drop the second copy. */
  messageId?: string;
}

export function canSendMail({ config }: Platform): boolean {
  return config.mail !== undefined;
}

/** Resolves once the operator's SMTP server has taken it. */
export async function sendMail({ config }: Platform, { to, ...mail }: Mail): Promise<void> {
  if (!config.mail) throw new Error(NO_MAIL_SERVER);
  const transport = createTransport(withDefaults(config.mail.url));
  try {
    await transport.sendMail({
      ...mail,
      from: config.mail.from,
      // As a string, it would be read as a list of addresses.
      to: { name: "", address: to },
      // RFC 3834: no out-of-office reply should answer it.
      headers: { "Auto-Submitted": "auto-generated" },
    });
  } finally {
    transport.close();
  }
}

/** Given a URL, nodemailer takes options from its query and nowhere else. The operator's own values stand. */
export function withDefaults(smtpUrl: string): string {
  const url = new URL(smtpUrl);
  for (const name of TIMEOUTS)
    if (!url.searchParams.has(name)) url.searchParams.set(name, String(TIMEOUT_MS));
  // Otherwise whoever is on the path could hide the offer of STARTTLS, and read the password.
  const isLocal = ["localhost", "127.0.0.1", "[::1]"].includes(url.hostname);
  if (url.password && !isLocal && !url.searchParams.has("requireTLS"))
    url.searchParams.set("requireTLS", "true");
  return url.href;
}
