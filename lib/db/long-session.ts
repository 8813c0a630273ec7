import pg from "pg";
import { clientConfig } from "./connection-url.ts";
import type { Database } from "./database.ts";
import { sqlOn } from "./inspect-server.ts";
import { searchPathSetting, type Schema } from "./schema.ts";

/** One connection, whose statements and transaction last as long as they need to. */
export type Session = Pick<Database, "kind" | "schema" | "sql" | "script" | "close">;

/** No limit that a server sets for ordinary work may end it, and values are written alike everywhere. */
const SETTINGS = `SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0; SET timezone = 'UTC';
  SET datestyle = 'ISO'; SET extra_float_digits = 3; SET bytea_output = 'hex'; SET synchronous_commit = on`;

/** For migrations, backups and restores. */
export async function openLongSession(url: string, schema: Schema): Promise<Session> {
  const client = new pg.Client({ ...clientConfig(url), application_name: "pawly-console" });
  // The next query fails with the cause.
  client.on("error", () => {});
  try {
    await client.connect();
    await client.query(`${searchPathSetting(schema)}; ${SETTINGS}`);
  } catch (error) {
    await client.end();
    throw error;
  }
  return {
    kind: "server",
    schema,
    sql: sqlOn(client),
    script: async (text) => void (await client.query(text)),
    close: () => client.end(),
  };
}
