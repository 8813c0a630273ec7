import type { NextAuthOptions } from "next-auth";
import credentialsProvider from "next-auth/providers/credentials";
import { SIGN_IN_PROBLEMS } from "@/components/account/session.ts";
import { SESSION_SECONDS, signIn, signOut } from "@/lib/access/sessions.ts";
import { PEER_HEADER } from "@/lib/access/throttle.ts";
import { cookieSecret, publicScope, SESSION_COOKIE } from "@/lib/access/user-scopes.ts";
import { logFault } from "@/lib/platform/log.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import { isRefusal } from "@/sdk/src/core/refusal.ts";

/** next-auth sends the browser whatever message `authorize` throws. */
function codeToShow(error: unknown): string {
  if (isRefusal(error) && SIGN_IN_PROBLEMS.has(error.code)) return error.code;
  logFault("Sign-in failed", error);
  return "internal";
}

export function authOptions(platform: Platform, headers: Headers): NextAuthOptions {
  const secure = platform.publicUrl?.startsWith("https:") ?? false;
  const password = credentialsProvider({
    credentials: { email: {}, password: {} },
    authorize: (given) =>
      signIn(publicScope(platform, headers.get(PEER_HEADER) ?? ""), {
        email: String(given?.email ?? ""),
        password: String(given?.password ?? ""),
        userAgent: headers.get("user-agent") ?? "",
      }).then(
        // This id becomes the token's `sub`, so the cookie names a session that can be revoked.
        ({ sessionId }) => ({ id: sessionId }),
        (error: unknown) => Promise.reject(new Error(codeToShow(error))),
      ),
  });
  return {
    providers: [password],
    secret: cookieSecret(platform),
    session: { strategy: "jwt", maxAge: SESSION_SECONDS },
    cookies: {
      sessionToken: { name: SESSION_COOKIE, options: { httpOnly: true, sameSite: "lax", path: "/", secure } },
    },
    pages: { signIn: "/sign-in", error: "/sign-in" },
    events: { signOut: ({ token }) => (token?.sub ? signOut(platform, token.sub) : undefined) },
  };
}
