import { LRUCache } from "lru-cache";
import type { AgentScope } from "@/lib/access/scope.ts";
import { perConsole } from "@/lib/platform/platform.ts";
import { isAccepted, refuseNewAgent } from "./accepted-agents.ts";
import { storeFile } from "./rules.ts";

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

/**
 * Notes which file an agent asks with, or that it has none, and keeps the file's source if that came along.
 * Nearly always there is nothing to write. A new agent is refused before anything of it is stored.
 */
export async function noteUse(
  scope: AgentScope,
  agent: string,
  file: { hash: string; source?: string } | undefined,
): Promise<void> {
  const { platform, projectId } = scope;
  const [key, hash, at] = [`${projectId} ${agent}`, file?.hash ?? "", Date.now()];
  const last = noted(platform).get(key);
  const isRecent = last && at - last.at < (last.hash === hash ? SAME_FILE_MS : OTHER_FILE_MS);
  if (isRecent && file?.source === undefined) return;
  noted(platform).set(key, { hash, at });
  if (!(await isAccepted(platform.db, projectId, agent))) {
    noted(platform).delete(key);
    await refuseNewAgent(scope, agent);
  }
  if (file?.source !== undefined)
    await storeFile(platform.db, { projectId, agent, hash, source: file.source });
  await platform.db.sql(NOTE, [projectId, agent, hash]);
}
