import { LRUCache } from "lru-cache";
import { perConsole, type Platform } from "@/lib/platform/platform.ts";

const SAME_FILE_MS = 60_000;
/** During a rollout, two files take turns with every call. */
const OTHER_FILE_MS = 1_000;

/** Only spares writes: another instance, or a restart, notes the same again. */
const noted = perConsole(
  "noted uses",
  () => new LRUCache<string, { hash: string; at: number }>({ max: 10_000 }),
);

const NOTE = `
  INSERT INTO pawprint_uses (project_id, agent, file_hash, at) VALUES ($1, $2, $3, clock_timestamp())
  ON CONFLICT (project_id, agent, file_hash) DO UPDATE SET at = excluded.at`;

/** Notes which file an agent asks with, or that it has none. Nearly always there is nothing to write. */
export function noteUse(
  platform: Platform,
  projectId: string,
  agent: string,
  file: { hash: string; source?: string } | undefined,
): Promise<unknown> | undefined {
  const [key, hash, at] = [`${projectId} ${agent}`, file?.hash ?? "", Date.now()];
  const last = noted(platform).get(key);
  const isRecent = last && at - last.at < (last.hash === hash ? SAME_FILE_MS : OTHER_FILE_MS);
  if (isRecent && file?.source === undefined) return undefined;
  noted(platform).set(key, { hash, at });
  return platform.db.sql(NOTE, [projectId, agent, hash]);
}
