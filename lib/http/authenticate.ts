import type { IncomingMessage } from "node:http";
import { parse as parseCookies } from "cookie";
import { scopeOfKey } from "@/lib/access/agent-scope.ts";
import {
  requirePermission,
  type Access,
  type AgentScope,
  type PublicScope,
  type UserScope,
} from "@/lib/access/scope.ts";
import {
  enterProject,
  publicScope,
  scopeOfCookie,
  scopeOfToken,
  SESSION_COOKIE,
} from "@/lib/access/user-scopes.ts";
import { refuse } from "@/lib/platform/errors.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import { peerOf } from "./peer.ts";

/** Comes before the body is read, so that nobody without the right can make the console parse 8 MB. */
export async function authenticate(
  platform: Platform,
  request: IncomingMessage,
  access: Access,
  projectId: string | undefined,
): Promise<PublicScope | AgentScope | UserScope> {
  if (access === "public") return publicScope(platform, peerOf(platform.config, request));
  const bearer = bearerOf(request);
  if (access === "agent") return scopeOfKey(platform, bearer);

  const user = bearer ? await scopeOfToken(platform, bearer) : await scopeOfBrowser(platform, request);
  const scope = projectId === undefined ? user : await enterProject(user, projectId);
  requirePermission(scope, access);
  return scope;
}

export function bearerOf({ headers }: IncomingMessage): string | undefined {
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1];
}

/** A browser sends its cookie with another site's requests too, and says in `Origin` whose they are. */
async function scopeOfBrowser(platform: Platform, { method, headers }: IncomingMessage): Promise<UserScope> {
  const scope = await scopeOfCookie(platform, parseCookies(headers.cookie ?? "")[SESSION_COOKIE]);
  const ours = [platform.config.publicUrl, `https://${headers.host}`];
  // Anyone on the network can write the plain http pages of a host that is served over https.
  if (platform.config.publicUrl !== `https://${headers.host}`) ours.push(`http://${headers.host}`);
  if (method !== "GET" && (headers.origin === undefined || !ours.includes(headers.origin))) {
    refuse(
      "cross_site",
      "This request did not come from the console's own pages. Behind a proxy, set PAWLY_URL.",
    );
  }
  return scope;
}
