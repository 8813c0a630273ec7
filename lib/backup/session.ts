import pg from "pg";
import { clientConfig } from "@/lib/db/connection-url.ts";
import { lockDataFolder } from "@/lib/db/data-folder.ts";
import type { Database } from "@/lib/db/database.ts";
import { inspectServer, sqlOn } from "@/lib/db/inspect-server.ts";
import { searchPathSetting } from "@/lib/db/schema.ts";
import type { Config } from "@/lib/platform/config.ts";

/** What a backup and a restore are given. */
export interface Job {
  config: Config;
  /** The folder that holds package.json. */
  root: string;
  path: string;
  onProgress: (step: string) => void;
}

/** One connection, whose transaction lasts as long as it needs to. */
export type Session = Pick<Database, "kind" | "schema" | "sql" | "script" | "close">;

/** No limit that a server sets for ordinary work may end it, and values are written alike everywhere. */
const SETTINGS = `SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0; SET timezone = 'UTC';
  SET extra_float_digits = 3; SET bytea_output = 'hex'; SET synchronous_commit = on`;

/** The embedded database is opened under its folder's lock. */
export async function openSession({
  databaseUrl,
  dataDir,
}: Pick<Config, "databaseUrl" | "dataDir">): Promise<Session> {
  if (databaseUrl) return serverSession(databaseUrl);
  const unlock = lockDataFolder(dataDir);
  try {
    const db = await (await import("@/lib/db/embedded.ts")).openEmbedded(dataDir);
    return { ...db, close: () => db.close().finally(unlock) };
  } catch (error) {
    unlock();
    throw error;
  }
}

async function serverSession(url: string): Promise<Session> {
  const schema = await inspectServer(url);
  const client = new pg.Client({ ...clientConfig(url), application_name: "pawly-console" });
  // The next query fails with the cause.
  client.on("error", () => {});
  const session: Session = {
    kind: "server",
    schema,
    sql: sqlOn(client),
    script: async (text) => void (await client.query(text)),
    close: () => client.end(),
  };
  try {
    await client.connect();
    await session.script(`${searchPathSetting(schema)}; ${SETTINGS}`);
    return session;
  } catch (error) {
    await client.end();
    throw error;
  }
}
