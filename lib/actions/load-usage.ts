import type { Sql } from "@/lib/db/database.ts";

/** The uses of a bucket after `since`, in milliseconds since 1970. */
export interface UsageWindow {
  bucket: string;
  since: number;
}

/** SQL for the running total of the bucket `w.bucket` at a time. */
export function totalAt(table: "limit_uses" | "limit_refunds", time: string): string {
  const order = table === "limit_uses" ? "u.at DESC, u.seq DESC" : "u.at DESC";
  return `coalesce((SELECT total FROM ${table} u WHERE u.bucket = w.bucket AND u.at <= ${time} ORDER BY ${order} LIMIT 1), 0)`;
}

const netAt = (time: string): string =>
  `(${totalAt("limit_uses", time)} - ${totalAt("limit_refunds", time)})`;

const LOAD = `
  SELECT w.bucket, w.since, (${netAt("'infinity'")} - ${netAt("w.since")})::float8 AS used
  FROM json_to_recordset($1::text::json) AS w (bucket text, since float8)`;

export function windowOf(bucket: string, windowMs: number | undefined, now: number): UsageWindow {
  return { bucket, since: windowMs === undefined ? 0 : Math.floor(now - windowMs) };
}

export function windowKey({ bucket, since }: UsageWindow): string {
  return `${bucket} ${since}`;
}

/** Gives the use of each window, by its `windowKey`. */
export async function loadUsage(sql: Sql, windows: UsageWindow[]): Promise<Map<string, number>> {
  const wanted = windows.map(({ bucket, since }) => ({ bucket, since }));
  const rows =
    wanted.length > 0 ? await sql<UsageWindow & { used: number }>(LOAD, [JSON.stringify(wanted)]) : [];
  return new Map(rows.map((row) => [windowKey(row), row.used]));
}
