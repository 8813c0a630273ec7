import { LRUCache } from "lru-cache";
import type { ProjectKey } from "@/lib/db/generated/client.ts";
import { topics } from "@/lib/db/signals.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { sha256 } from "@/lib/platform/ids.ts";
import { perConsole, type Platform } from "@/lib/platform/platform.ts";
import { USER_TOKEN_PREFIX } from "@/sdk/src/core/protocol/keys.ts";
import type { AgentScope, Unchecked } from "./scope.ts";

/** A revocation's signal empties the cache at once. This bounds the wait if that signal is lost. */
const CACHE_MS = 500;
const LAST_USE_PRECISION_MS = 60_000;

const keysByHash = perConsole("keys by hash", ({ signals }) => {
  const cache = new LRUCache<string, Promise<ProjectKey | null>>({ max: 10_000, ttl: CACHE_MS });
  signals.listen([topics.keys], () => cache.clear());
  return cache;
});

export async function scopeOfKey(platform: Platform, secret: string | undefined): Promise<AgentScope> {
  if (!secret) refuse("invalid_key", "Send a project key as `Authorization: Bearer`.");
  if (secret.startsWith(USER_TOKEN_PREFIX))
    refuse("forbidden", "This is a user token. An agent needs a project key.");
  const key = await findKey(platform, sha256(secret));
  if (!key)
    refuse("invalid_key", "This project key is not known here. Check PAWLY_API_KEY and PAWLY_API_URL.");
  const ended = endOf(key);
  if (ended === "revoked") refuse("key_revoked", `The key "${key.name}" was revoked. Create a new one.`);
  if (ended === "expired") refuse("key_expired", `The key "${key.name}" has expired. Create a new one.`);
  const scope: Unchecked<AgentScope> = {
    platform,
    keyId: key.id,
    projectId: key.projectId,
    pinnedAgent: key.agent,
    keyExpiresAt: key.expiresAt?.getTime() ?? Infinity,
    recheck: () => scopeOfKey(platform, secret),
  };
  return scope as AgentScope;
}

export function endOf({ revokedAt, expiresAt }: ProjectKey): "revoked" | "expired" | undefined {
  if (revokedAt) return "revoked";
  return expiresAt && expiresAt.getTime() <= Date.now() ? "expired" : undefined;
}

function findKey(platform: Platform, hash: string): Promise<ProjectKey | null> {
  const cache = keysByHash(platform);
  let key = cache.get(hash);
  if (!key) cache.set(hash, (key = readKey(platform, hash)));
  return key;
}

async function readKey({ db }: Platform, hash: string): Promise<ProjectKey | null> {
  const key = await db.prisma.projectKey.findUnique({ where: { hash } });
  if (key && !endOf(key) && Date.now() - (key.lastUsedAt?.getTime() ?? 0) > LAST_USE_PRECISION_MS) {
    await db.prisma.projectKey.update({ where: { id: key.id }, data: { lastUsedAt: new Date() } });
  }
  return key;
}
