import type { Sql } from "@/lib/db/database.ts";

/** The uses of a bucket after `since`, in milliseconds since 1970. */
export interface UsageWindow {
  bucket: string;
  since: number;
}

const totalAt = (time: string): string =>
  `coalesce((SELECT total FROM limit_uses u WHERE u.bucket = w.bucket AND u.at <= ${time} ORDER BY u.at DESC, u.seq DESC LIMIT 1), 0)`;

const LOAD = `
  SELECT w.bucket, w.since, (
    ${totalAt("'infinity'")} - ${totalAt("w.since")}
    - (SELECT coalesce(sum(amount), 0) FROM limit_uses u WHERE u.bucket = w.bucket AND u.at > w.since AND u.refunded)
  )::float8 AS used
  FROM json_to_recordset($1::text::json) AS w (bucket text, since float8)`;

export function windowOf(bucket: string, windowMs: number | undefined, now: number): UsageWindow {
  return { bucket, since: windowMs === undefined ? 0 : Math.floor(now - windowMs) };
}

export function windowKey({ bucket, since }: UsageWindow): string {
  return `${bucket} ${since}`;
}

export async function loadUsage(sql: Sql, windows: UsageWindow[], into: Map<string, number>): Promise<void> {
  for (const row of await sql<UsageWindow & { used: number }>(LOAD, [JSON.stringify(windows)])) {
    into.set(windowKey(row), row.used);
  }
}
