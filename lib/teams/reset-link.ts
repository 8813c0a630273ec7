import { isSameSecret } from "@/lib/platform/ids.ts";
import { sign, type Platform } from "@/lib/platform/platform.ts";

export const RESET_MINUTES = 30;

export interface Reset {
  email: string;
  via: "mail" | "command";
  /** In milliseconds since 1970. */
  madeAt: number;
}

function signed(secret: string, payload: string): string {
  return `${payload}.${sign(secret, "password reset", payload)}`;
}

/** Signed rather than stored, so that the command on the server needs no database. */
export function resetLink(url: string, secret: string, reset: Reset): string {
  const payload = Buffer.from(JSON.stringify(reset)).toString("base64url");
  return `${url}/reset-password?token=${signed(secret, payload)}`;
}

/** Undefined unless this console made the token, and lately. */
export function readResetToken(secret: string, token: string): Reset | undefined {
  const [payload = ""] = token.split(".");
  if (!isSameSecret(token, signed(secret, payload))) return undefined;
  const reset = JSON.parse(Buffer.from(payload, "base64url").toString()) as Reset;
  return Date.now() - reset.madeAt < RESET_MINUTES * 60_000 ? reset : undefined;
}

/** What the operator types for a link, which depends on whether this console is a package or a clone. */
export function resetCommand({ root }: Pick<Platform, "root">): string {
  return /[/\\]node_modules[/\\]pawly-console$/.test(root)
    ? "npx --no-install pawly-console reset-password EMAIL"
    : "npm run reset-password -- EMAIL";
}
