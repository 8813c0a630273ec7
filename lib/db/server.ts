import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import { StartupError } from "@/lib/platform/config.ts";
import { logFault } from "@/lib/platform/log.ts";
import { messageOf } from "@/sdk/src/core/refusal.ts";
import { inTransaction, onlyRow, SESSION_SETTINGS, type Database, type Sql } from "./database.ts";
import { PrismaClient } from "./generated/client.ts";
import { SerialClient } from "./serial-client.ts";
import { statementNames } from "./statement-names.ts";
import { watchConnection } from "./watch-connection.ts";

const OLDEST_VERSION = 15;

const SERVER_SETTINGS = `${SESSION_SETTINGS};
  -- An instance that freezes while it holds a project's head must not stop the others for long.
  SET idle_in_transaction_session_timeout = '30s';
  -- What the console acknowledges must be on disk, whatever the server's own default.
  SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`;

export function clientConfig(url: string): pg.ClientConfig {
  return {
    connectionString: url,
    application_name: "pawly",
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
  };
}

export async function openServer(url: string): Promise<Database> {
  const pool = new pg.Pool({
    ...clientConfig(url),
    Client: SerialClient,
    onConnect: async (client) => {
      await watchConnection(client, clientConfig(url));
      await client.query(SERVER_SETTINGS);
    },
  });
  pool.on("error", (error) => logFault("A database connection was lost", error));

  const nameOf = statementNames();
  const sql: Sql = async <Row>(text: string, parameters: readonly string[] = []) =>
    (await pool.query({ name: nameOf(text), text, values: [...parameters] })).rows as Row[];
  try {
    await checkServer(sql);
  } catch (error) {
    await pool.end();
    throw new StartupError(`The PostgreSQL server in DATABASE_URL can't be used: ${messageOf(error)}`);
  }

  const prisma = new PrismaClient({ adapter: new PrismaPg(pool) });
  return {
    kind: "server",
    prisma,
    sql,
    transaction: (work) => inTransaction(prisma, work),
    script: async (text) => void (await pool.query(text)),
    close: async () => {
      await prisma.$disconnect();
      await pool.end();
    },
  };
}

export async function checkServer(sql: Sql): Promise<void> {
  const { version, encoding } = onlyRow(
    await sql<{ version: number; encoding: string }>(
      "SELECT current_setting('server_version_num')::int / 10000 AS version, current_setting('server_encoding') AS encoding",
    ),
  );
  if (version < OLDEST_VERSION)
    throw new Error(`it is version ${version}, and Pawly needs ${OLDEST_VERSION} or later.`);
  if (encoding !== "UTF8") throw new Error(`its database is encoded as ${encoding}, and Pawly needs UTF8.`);
}
