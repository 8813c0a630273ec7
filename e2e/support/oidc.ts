import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import Provider from "oidc-provider";

const CLIENT = { client_id: "pawly", client_secret: "a client secret for tests" };
const LIFETIMES = { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 };

/** A real OpenID Connect provider on loopback. Start the console with `settings`, then `serve` its address. */
export async function startOidcProvider() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const accounts = new Map<string, { email: string; email_verified: boolean }>();
  const health = { down: false };

  /** With `path`, it names another issuer than the one in `settings`, as another tenant's documents would. */
  const serve = (consoleUrl: string, path = "") => {
    const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
    const provider = new Provider(issuer + path, {
      clients: [{ ...CLIENT, redirect_uris: [`${consoleUrl}/api/auth/callback/oidc`] }],
      claims: { openid: ["sub"], email: ["email", "email_verified"] },
      findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts.get(sub) }) }),
      pkce: { required: () => true },
      jwks: { keys: [privateKey.export({ format: "jwk" })] },
      cookies: { keys: ["a cookie key for tests"] },
      ttl: LIFETIMES,
      // Its own pages load fonts from the internet.
      features: { devInteractions: { enabled: false } },
      renderError: (context, error) => void (context.body = error),
    });
    const callback = provider.callback();
    server
      .removeAllListeners("request")
      .on("request", (request, response) =>
        health.down
          ? response.writeHead(503).end()
          : request.url!.startsWith("/interaction/")
            ? interact(provider, request, response)
            : callback(request, response),
      );
  };
  return {
    settings: {
      PAWLY_OIDC_ISSUER: issuer,
      PAWLY_OIDC_CLIENT_ID: CLIENT.client_id,
      PAWLY_OIDC_CLIENT_SECRET: CLIENT.client_secret,
      PAWLY_OIDC_LABEL: "Sign in with Example ID",
    },
    /** By subject. */
    accounts,
    health,
    serve,
    stop: () => server.close().closeAllConnections(),
  };
}

/** Asks for a subject, and takes an empty one as a refusal. */
async function interact(provider: Provider, request: IncomingMessage, response: ServerResponse) {
  const accountId = new URL(request.url!, provider.issuer).searchParams.get("subject");
  if (accountId === null) {
    response.writeHead(200, { "content-type": "text/html" });
    return response.end('<form><input name="subject" aria-label="Subject"></form>');
  }
  if (accountId === "") return provider.interactionFinished(request, response, { error: "access_denied" });
  const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
  grant.addOIDCScope("openid email");
  const consent = { grantId: await grant.save() };
  return provider.interactionFinished(request, response, { login: { accountId }, consent });
}
