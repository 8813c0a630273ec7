import { randomInt } from "node:crypto";
import type { Socket } from "node:net";
import pg from "pg";
import type { Sql } from "./database.ts";
import { lockKey, type Schema } from "./schema.ts";

/** Seconds with no word from the server, while an answer is owed. */
const ASK_EVERY = 3;
const LIMIT = 60;
const LIMIT_AT_START = 10;

// A console's session holds an advisory lock with a random second key. Its pid alone would not identify it: the
// system reuses pids, and a pooler hands a session on to another application once it has released the locks.
const claimSession = (schema: Schema): string =>
  `SELECT pg_backend_pid() AS pid, $1::int AS key, pg_advisory_lock_shared(${lockKey(schema, "console")}, $1)`;

const consoleSessions = (schema: Schema): string => `
  SELECT pid, objid::bigint AS key FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 2
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
    AND classid = ${lockKey(schema, "console")}::oid`;

// A session that is idle while we wait has not heard us, or we have not heard it. It may hold a project's head.
// The planner orders WHERE's conditions as it likes, so the termination is in the select list, and names our own pid.
const endIfIdle = (schema: Schema): string => `
  SELECT CASE WHEN state LIKE 'idle%' AND state_change < now() - interval '1 second'
    THEN pg_terminate_backend($1) ELSE false END AS ended
  FROM pg_stat_activity JOIN (${consoleSessions(schema)}) own USING (pid) WHERE pid = $1 AND key = $2`;

interface Session {
  pid: number;
  key: number;
}

export async function isConsoleRunning(sql: Sql, schema: Schema): Promise<boolean> {
  return (await sql(consoleSessions(schema))).length > 0;
}

/** One at a time, since a slow server makes every connection ask. */
let inquiries: Promise<unknown> = Promise.resolve();

/**
 * Cuts a connection whose answers have stopped coming, as after a failover, and so fails its queries. A slow
 * query looks the same from here, so a new connection asks the server which it is. pg's own time limit would
 * leave the connection in use, perhaps in the middle of a transaction.
 */
export async function watchConnection(
  client: pg.ClientBase,
  config: pg.ClientConfig,
  schema: Schema,
): Promise<void> {
  const watched = client as pg.Client & { readyForQuery: boolean };
  const socket = watched.connection.stream as Socket;
  const cut = (): void => void socket.destroy(new Error("Connection terminated: no answer came on it."));
  let session: Session | undefined = undefined;
  let [heard, silence, asking] = [0, 0, false];
  const isSilent = (): boolean => !watched.readyForQuery && socket.bytesRead === heard;

  const timer = setInterval(() => {
    silence = isSilent() ? silence + 1 : 0;
    heard = socket.bytesRead;
    if (silence >= (session ? LIMIT : LIMIT_AT_START)) return cut();
    if (!session || asking || silence === 0 || silence % ASK_EVERY !== 0 || socket.writableLength > 0) return;
    asking = true;
    const [suspect, since] = [session, heard];
    inquiries = inquiries.then(async () => {
      if (await isLost(config, schema, suspect, () => !socket.destroyed && socket.bytesRead === since)) cut();
      asking = false;
    });
  }, 1_000).unref();
  socket.once("close", () => clearInterval(timer));
  session = (await client.query<Session>(claimSession(schema), [randomInt(2 ** 31)])).rows[0];
}

/** False too if the server can't be asked. */
async function isLost(
  config: pg.ClientConfig,
  schema: Schema,
  session: Session,
  stillWaits: () => boolean,
): Promise<boolean> {
  if (!stillWaits()) return false;
  const asker = new pg.Client({ ...config, query_timeout: 5_000 });
  asker.on("error", () => {});
  try {
    await asker.connect();
    if (!stillWaits()) return false;
    const { rows } = await asker.query<{ ended: boolean }>(endIfIdle(schema), [session.pid, session.key]);
    return rows[0]?.ended ?? true;
  } catch {
    return false;
  } finally {
    void asker.end();
  }
}
