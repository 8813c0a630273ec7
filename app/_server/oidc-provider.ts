import type { OAuthConfig } from "next-auth/providers/oauth";
import { SSO_PROVIDER } from "@/components/account/session.ts";
import type { OidcConfig } from "@/lib/platform/config.ts";

const withoutSlash = (url: string): string => url.replace(/\/$/, "");

export function oidcProvider({
  issuer,
  clientId,
  clientSecret,
  label,
}: OidcConfig): OAuthConfig<{ sub: string }> {
  return {
    id: SSO_PROVIDER,
    name: label,
    type: "oauth",
    clientId,
    clientSecret,
    wellKnown: `${withoutSlash(issuer)}/.well-known/openid-configuration`,
    authorization: { params: { scope: "openid email" } },
    checks: ["pkce", "state", "nonce"],
    idToken: true,
    httpOptions: { timeout: 10_000 },
    userinfo: {
      request: async ({ client, tokens }) => {
        // next-auth passes openid-client's TokenSet, though its types say less.
        const tokenSet = tokens as Exclude<Parameters<typeof client.userinfo>[0], string>;
        const claims = tokenSet.claims();
        // openid-client holds the token to the issuer that discovery named, but not that one to ours.
        if (withoutSlash(claims.iss) !== withoutSlash(issuer))
          throw new Error(`The provider calls itself ${claims.iss}, but PAWLY_OIDC_ISSUER is ${issuer}.`);
        if (claims.email_verified !== undefined || !client.issuer.metadata.userinfo_endpoint) return claims;
        // The standard lets a provider keep the email out of the ID token. `userinfo` checks the subject.
        return { ...(await client.userinfo(tokenSet)), iss: claims.iss };
      },
    },
    profile: ({ sub }) => ({ id: sub }),
  };
}
