import { LRUCache } from "lru-cache";
import type { Queryable } from "@/lib/db/database.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { sha256 } from "@/lib/platform/ids.ts";
import { perConsole, type Platform } from "@/lib/platform/platform.ts";
import { Rules } from "@/sdk/src/core/action/rules.ts";
import type { PublishedPolicy } from "@/sdk/src/core/protocol/commands.ts";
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
  () => new LRUCache<string, Rules>({ max: 2_000, maxSize: 32_000_000 }),
);

/** For a statement with the project as $1 and the agent in scope as `agent`. */
export function latestVersionSql(agent: string): string {
  return `coalesce((SELECT max(version) FROM pawprint_versions v WHERE v.project_id = $1 AND v.agent = ${agent}), 0)`;
}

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
  const { source } = await publishedPolicy(db, projectId, agent, version);
  if (!file && source === undefined) {
    refuse("missing_pawprint", `The agent ${agent} sent no Pawprint, and none is published for it.`);
  }
  const sources = {
    file: file && { pawprint: readSource(file.source, agent), hash: file.hash },
    published: source === undefined ? undefined : { pawprint: readSource(source, agent), version },
  };
  const rules = new Rules(sources, sha256);
  compiled(platform).set(cacheKey, rules, { size: (file?.source.length ?? 0) + (source?.length ?? 0) });
  return rules;
}

export async function publishedPolicy(
  { prisma }: Queryable,
  projectId: string,
  agent: string,
  version: number,
): Promise<PublishedPolicy> {
  if (version === 0) return { version };
  const where = { projectId_agent_version: { projectId, agent, version } };
  return prisma.pawprintVersion.findUniqueOrThrow({ where, select: { version: true, source: true } });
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
