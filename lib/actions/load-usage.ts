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

/** Gives the use of each window, by its `windowKey`. */
export async function loadUsage(sql: Sql, windows: UsageWindow[]): Promise<Map<string, number>> {
  const wanted = windows.map(({ bucket, since }) => ({ bucket, since }));
  const rows =
    wanted.length > 0 ? await sql<UsageWindow & { used: number }>(LOAD, [JSON.stringify(wanted)]) : [];
  return new Map(rows.map((row) => [windowKey(row), row.used]));
}
