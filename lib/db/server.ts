import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import { logFault } from "@/lib/platform/log.ts";
import { clientConfig } from "./connection-url.ts";
import { inTransaction, SESSION_SETTINGS, type Database, type Sql } from "./database.ts";
import { PrismaClient } from "./generated/client.ts";
import { inspectServer } from "./inspect-server.ts";
import { openLongSession } from "./long-session.ts";
import { searchPathSetting } from "./schema.ts";
import { SerialClient } from "./serial-client.ts";
import { statementNames } from "./statement-names.ts";
import { watchConnection } from "./watch-connection.ts";

const SERVER_SETTINGS = `${SESSION_SETTINGS};
  -- The database may have another application's default, and the driver reads no other style.
  SET datestyle = 'ISO';
  -- An instance that freezes while it holds a project's head must not stop the others for long.
  SET idle_in_transaction_session_timeout = '30s';
  -- What the console acknowledges must be on disk, whatever the server's own default.
  SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`;

export async function openServer(url: string): Promise<Database> {
  const schema = await inspectServer(url);
  const pool = new pg.Pool({
    ...clientConfig(url),
    Client: SerialClient,
    onConnect: async (client) => {
      await watchConnection(client, clientConfig(url), schema);
      await client.query(`${searchPathSetting(schema)}; ${SERVER_SETTINGS}`);
    },
  });
  pool.on("error", (error) => logFault("A database connection was lost", error));

  const nameOf = statementNames();
  const sql: Sql = async <Row>(text: string, parameters: readonly string[] = []) =>
    (await pool.query({ name: nameOf(text), text, values: [...parameters] })).rows as Row[];

  const prisma = new PrismaClient({ adapter: new PrismaPg(pool, { schema: schema.name }) });
  return {
    kind: "server",
    schema,
    prisma,
    sql,
    transaction: (work) => inTransaction(prisma, work),
    script: async (text) => {
      const session = await openLongSession(url, schema);
      await session.script(text).finally(session.close);
    },
    close: async () => {
      await prisma.$disconnect();
      await pool.end();
    },
  };
}
