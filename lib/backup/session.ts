import pg from "pg";
import { lockDataFolder } from "@/lib/db/data-folder.ts";
import type { Database } from "@/lib/db/database.ts";
import { checkServer, clientConfig } from "@/lib/db/server.ts";
import { StartupError, type Config } from "@/lib/platform/config.ts";
import { messageOf } from "@/sdk/src/core/refusal.ts";

/** One connection, whose transaction lasts as long as it needs to. */
export type Session = Pick<Database, "kind" | "sql" | "script" | "close">;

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
  const client = new pg.Client({ ...clientConfig(url), application_name: "pawly-console" });
  // The next query fails with the cause.
  client.on("error", () => {});
  const session: Session = {
    kind: "server",
    sql: async <Row>(text: string, parameters: readonly string[] = []) =>
      (await client.query(text, [...parameters])).rows as Row[],
    script: async (text) => void (await client.query(text)),
    close: () => client.end(),
  };
  try {
    await client.connect();
    await checkServer(session.sql);
    await session.script(SETTINGS);
    return session;
  } catch (error) {
    await client.end();
    throw new StartupError(`The PostgreSQL server in DATABASE_URL can't be used: ${messageOf(error)}`);
  }
}

/** Each is quoted as SQL needs it. */
export async function tablesOf({ sql }: Session): Promise<string[]> {
  const tables = await sql<{ name: string }>(
    "SELECT quote_ident(tablename) AS name FROM pg_tables WHERE schemaname = current_schema() ORDER BY tablename",
  );
  return tables.map(({ name }) => name);
}
