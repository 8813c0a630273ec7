import { LRUCache } from "lru-cache";
import type { Queryable } from "@/lib/db/database.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { sha256 } from "@/lib/platform/ids.ts";
import { MAX_WEIGHT, weigh } from "@/lib/platform/json-weight.ts";
import { perConsole, type Platform } from "@/lib/platform/platform.ts";
import type { Action } from "@/sdk/src/core/action/action.ts";
import { Rules } from "@/sdk/src/core/action/rules.ts";
import { isRefusal } from "@/sdk/src/core/refusal.ts";
import { publishedSource } from "./policy-state.ts";
import { readSource } from "./read-source.ts";

export interface RulesAddress {
  projectId: string;
  agent: string;
  fileHash: string | undefined;
  /** 0 when nothing is published. */
  publishedVersion: number;
}

/** An address always names the same texts, so nothing here goes stale. */
const compiled = perConsole(
  "compiled rules",
  () => new LRUCache<string, Rules>({ max: 2_000, maxSize: MAX_WEIGHT }),
);

export async function rulesAt(platform: Platform, db: Queryable, address: RulesAddress): Promise<Rules> {
  const { projectId, agent, fileHash: hash, publishedVersion: version } = address;
  const cacheKey = `${projectId} ${hash} ${version} ${agent}`;
  const cached = compiled(platform).get(cacheKey);
  if (cached) return cached;

  const file =
    hash === undefined
      ? undefined
      : await db.prisma.pawprintFile.findFirst({ where: { projectId, hash, agent } });
  if (file === null)
    refuse("pawprint_unknown", "The console doesn't have this Pawprint yet. Send its source.");
  const source = await publishedSource(db, projectId, agent, version);
  if (!file && source === undefined) {
    refuse("missing_pawprint", `The agent ${agent} sent no Pawprint, and none is published for it.`);
  }
  const sources = {
    file: file && { pawprint: readSource(file.source, agent), hash: file.hash },
    published: source === undefined ? undefined : { pawprint: readSource(source, agent), version },
  };
  const rules = new Rules(sources, sha256);
  compiled(platform).set(cacheKey, rules, { size: weigh(file?.source ?? "") + weigh(source ?? "") });
  return rules;
}

/** Undefined if the console didn't decide it, or no longer has those Pawprints. */
export async function rulesThatDecided(
  platform: Platform,
  projectId: string,
  { agent, source, record: { policy } }: Action,
): Promise<Rules | undefined> {
  if (source !== "console" || !policy) return undefined;
  const address = { projectId, agent, fileHash: policy.file, publishedVersion: policy.published ?? 0 };
  return rulesAt(platform, platform.db, address).catch((thrown: unknown) => {
    if (isRefusal(thrown)) return undefined;
    throw thrown;
  });
}

/** Keeps the Pawprint that an SDK uploaded. */
export async function storeFile(
  { prisma }: Queryable,
  file: { projectId: string; agent: string; hash: string; source: string },
): Promise<void> {
  if (sha256(file.source) !== file.hash)
    refuse("invalid_request", "file.hash is not the SHA-256 of file.source.");
  readSource(file.source, file.agent);
  await prisma.pawprintFile.createMany({ data: [file], skipDuplicates: true });
}
