import type { Prisma, PrismaClient } from "./generated/client.ts";
import type { Schema } from "./schema.ts";

/**
 * SQL without Prisma's overhead, for the statements behind every call. Parameters are text, and results must
 * be text, int4, float8 or boolean: the three drivers under this agree on those alone.
 */
export type Sql = <Row>(text: string, parameters?: readonly string[]) => Promise<Row[]>;

export interface Queryable {
  prisma: Prisma.TransactionClient;
  sql: Sql;
}

export interface Database extends Queryable {
  kind: "embedded" | "server";
  schema: Schema;
  /** Use only the given `tx` inside: the embedded database has a single connection. */
  transaction<Result>(work: (tx: Queryable) => Promise<Result>): Promise<Result>;
  /** Several statements, as one transaction with no time limit. */
  script(text: string): Promise<void>;
  close(): Promise<void>;
}

/**
 * Every query here has an index made for it. Without these, a plan that was prepared while a table was nearly
 * empty goes on scanning it as it grows.
 */
export const SESSION_SETTINGS = "SET enable_seqscan = off; SET jit = off; SET timezone = 'UTC'";

export function inTransaction<Result>(
  prisma: PrismaClient,
  work: (tx: Queryable) => Promise<Result>,
): Promise<Result> {
  return prisma.$transaction(
    (tx) => work({ prisma: tx, sql: (text, parameters = []) => tx.$queryRawUnsafe(text, ...parameters) }),
    { maxWait: 10_000, timeout: 30_000 },
  );
}

/** Whether a write that failed with this error may have been committed all the same. */
export function isLostConnection(error: unknown): boolean {
  const { code = "", message, syscall, cause } = Object(error) as NodeJS.ErrnoException;
  // Prisma's adapter puts the reason for a failed COMMIT in the cause.
  const { kind = "", originalCode = "" } = Object(cause) as Record<string, string | undefined>;
  // PostgreSQL's codes, and Prisma's. pg's own errors have none.
  return (
    syscall !== undefined ||
    [code, originalCode, kind].some((each) => /^(08|57P0|P1017|ConnectionClosed|SocketTimeout)/.test(each)) ||
    /^(Connection terminated|Query read timeout)/.test(message)
  );
}

/** For a query that always gives one row. */
export function onlyRow<Row>([row]: Row[]): Row {
  if (!row) throw new Error("A query that must give one row gave none.");
  return row;
}

/** The SQL for a time column as `toISOString` writes it. */
export function isoTime(column: string): string {
  return `to_char(${column} AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;
}
