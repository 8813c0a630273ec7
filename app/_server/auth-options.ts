import type { NextAuthOptions } from "next-auth";
import credentialsProvider from "next-auth/providers/credentials";
import { SIGN_IN_PROBLEMS, SSO_PROVIDER } from "@/components/account/session.ts";
import { SESSION_SECONDS, signIn, signOut } from "@/lib/access/sessions.ts";
import { PEER_HEADER } from "@/lib/access/throttle.ts";
import { cookieSecret, publicScope, SESSION_COOKIE } from "@/lib/access/user-scopes.ts";
import { logFault } from "@/lib/platform/log.ts";
import { consoleUrl, type Platform } from "@/lib/platform/platform.ts";
import { signInWithSso } from "@/lib/teams/single-sign-on.ts";
import { isRefusal } from "@/sdk/src/core/refusal.ts";
import { oidcProvider } from "./oidc-provider.ts";

/** next-auth sends the browser whatever message `authorize` throws. */
function codeToShow(error: unknown): string {
  if (isRefusal(error) && SIGN_IN_PROBLEMS.has(error.code)) return error.code;
  logFault("Sign-in failed", error);
  return "internal";
}

export function authOptions(platform: Platform, headers: Headers): NextAuthOptions {
  const secure = platform.config.publicUrl?.startsWith("https:") ?? false;
  const scope = publicScope(platform, headers.get(PEER_HEADER) ?? "");
  const userAgent = headers.get("user-agent") ?? "";
  const { oidc } = platform.config;
  // These options serve one request.
  let ssoSessionId: string | undefined;
  const password = credentialsProvider({
    credentials: { email: {}, password: {} },
    authorize: (given) =>
      signIn(scope, {
        email: String(given?.email ?? ""),
        password: String(given?.password ?? ""),
        userAgent,
      }).then(
        // This id becomes the token's `sub`, so the cookie names a session that can be revoked.
        ({ sessionId }) => ({ id: sessionId }),
        (error: unknown) => Promise.reject(new Error(codeToShow(error))),
      ),
  });
  return {
    providers: oidc ? [password, oidcProvider(oidc)] : [password],
    callbacks: {
      signIn: async ({ account, profile: claims }) => {
        if (account?.provider !== SSO_PROVIDER) return true;
        try {
          ssoSessionId = (await signInWithSso(scope, { claims, userAgent })).sessionId;
          return true;
        } catch (error) {
          return `${consoleUrl(platform)}/sign-in?error=${codeToShow(error)}`;
        }
      },
      jwt: ({ token }) => ({ sub: ssoSessionId ?? token.sub }),
    },
    secret: cookieSecret(platform),
    session: { strategy: "jwt", maxAge: SESSION_SECONDS },
    cookies: {
      sessionToken: { name: SESSION_COOKIE, options: { httpOnly: true, sameSite: "lax", path: "/", secure } },
    },
    pages: { signIn: "/sign-in", error: "/sign-in" },
    events: { signOut: ({ token }) => (token?.sub ? signOut(platform, token.sub) : undefined) },
  };
}
