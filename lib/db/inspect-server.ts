import pg from "pg";
import { StartupError } from "@/lib/platform/config.ts";
import { clientConfig, explainFailure, namedSchema } from "./connection-url.ts";
import { onlyRow, type Sql } from "./database.ts";
import { findSchema, type Schema } from "./schema.ts";

const OLDEST_VERSION = 15;

/** Which of two connections asks, in turn. It exposes a pooler that reuses its last session, or each in rotation. */
const POOLING_PROBES = [0, 0, 1, 0, 1, 1, 0, 1, 0, 0];

export function sqlOn(client: pg.Client): Sql {
  return async <Row>(text: string, parameters: readonly string[] = []) =>
    (await client.query(text, [...parameters])).rows as Row[];
}

/**
 * Checks that the server can be used, and finds the installation's schema. It sets nothing, since behind a
 * transaction pooler a setting would stay in a session that other applications use.
 */
export async function inspectServer(url: string): Promise<Schema> {
  const clients: pg.Client[] = [];
  const connect = async (): Promise<Sql> => {
    const client = new pg.Client({ ...clientConfig(url), query_timeout: 30_000 });
    clients.push(client);
    // The next query fails with the cause.
    client.on("error", () => {});
    await client.connect();
    return sqlOn(client);
  };
  try {
    const named = namedSchema(url);
    const sql = await connect();
    await requireVersionAndEncoding(sql);
    await requireOwnSessions([sql, await connect()]);
    return await findSchema(sql, named);
  } catch (error) {
    throw new StartupError(`The PostgreSQL server in DATABASE_URL can't be used: ${explainFailure(error)}`);
  } finally {
    await Promise.all(clients.map((client) => client.end()));
  }
}

async function requireVersionAndEncoding(sql: Sql): Promise<void> {
  const { version, encoding } = onlyRow(
    await sql<{ version: number; encoding: string }>(
      "SELECT current_setting('server_version_num')::int / 10000 AS version, current_setting('server_encoding') AS encoding",
    ),
  );
  if (version < OLDEST_VERSION)
    throw new Error(`it is version ${version}, and Pawly needs ${OLDEST_VERSION} or later.`);
  if (encoding !== "UTF8") throw new Error(`its database is encoded as ${encoding}, and Pawly needs UTF8.`);
}

/** Each connection must keep one server session, and share it with no other. */
async function requireOwnSessions(connections: Sql[]): Promise<void> {
  const askerOf = new Map<number, number>();
  for (const asker of POOLING_PROBES) {
    const { pid } = onlyRow(
      await (connections[asker] as Sql)<{ pid: number }>("SELECT pg_backend_pid() AS pid"),
    );
    const owner = askerOf.get(pid);
    if (owner === undefined ? [...askerOf.values()].includes(asker) : owner !== asker) {
      throw new Error(
        "it is behind a pooler, such as PgBouncer, in transaction or statement mode. Pawly needs a session for " +
          "each connection. Use the server's direct address, or a pool with pool_mode = session.",
      );
    }
    askerOf.set(pid, asker);
  }
}
