import { lockDataFolder } from "@/lib/db/data-folder.ts";
import { inspectServer } from "@/lib/db/inspect-server.ts";
import { openLongSession, type Session } from "@/lib/db/long-session.ts";
import type { Config } from "@/lib/platform/config.ts";

/** What a backup and a restore are given. */
export interface Job {
  config: Config;
  /** The folder that holds package.json. */
  root: string;
  path: string;
  onProgress: (step: string) => void;
}

/** The embedded database is opened under its folder's lock. */
export async function openSession({
  databaseUrl,
  dataDir,
}: Pick<Config, "databaseUrl" | "dataDir">): Promise<Session> {
  if (databaseUrl) return openLongSession(databaseUrl, await inspectServer(databaseUrl));
  const unlock = lockDataFolder(dataDir);
  try {
    const db = await (await import("@/lib/db/embedded.ts")).openEmbedded(dataDir);
    return { ...db, close: () => db.close().finally(unlock) };
  } catch (error) {
    unlock();
    throw error;
  }
}
