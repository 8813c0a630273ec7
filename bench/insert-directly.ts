// The floor for ingest: inserts a project's receipts again, with nothing to parse, mask, hash or check.
//   npx tsx bench/insert-directly.ts PROJECT RECEIPTS PER_STATEMENT CALLERS
// with the console's DATABASE_URL or PAWLY_DATA_DIR. It prints how many went in a second.
import { openEmbedded } from "@/lib/db/embedded.ts";
import { openServer } from "@/lib/db/server.ts";
import { readConfig } from "@/lib/platform/config.ts";
import { newId } from "@/lib/platform/ids.ts";
import { rate } from "./measure.mjs";

const COLUMNS = [
  "seq",
  "id",
  "agent",
  "source",
  "status",
  "state",
  "type",
  "content_hash",
  "salt",
  "content",
];

const READ = `SELECT a.seq::text, a.id, agent, a.source, status, state, type, content_hash, salt, content
  FROM actions a JOIN ledger_events e USING (project_id, seq) WHERE project_id = $1 ORDER BY a.seq DESC LIMIT $2::text::int`;

const insertFrom = (
  tuples: string[],
): string => `WITH given (${COLUMNS.join()}) AS (VALUES ${tuples.join()}), events AS (
    INSERT INTO ledger_events (project_id, seq, action_id, type, source, recorded_at, content_hash, salt, content)
    SELECT $1, seq, id, type, source, now(), content_hash, salt, content FROM given
  ) INSERT INTO actions (project_id, id, seq, agent, source, status, version, state)
    SELECT $1, id, seq, agent, source, status, 1, state FROM given`;

const [projectId, ...numbers] = process.argv.slice(2);
const [receipts, size, callers] = numbers.map(Number);
const { databaseUrl, dataDir } = readConfig(process.env);
const db = await (databaseUrl ? openServer(databaseUrl) : openEmbedded(dataDir));
const rows = (await db.sql<Record<string, string>>(READ, [projectId, String(receipts)])).reverse();

// A parameter for each value, as programs ordinarily do it.
const tuples = Array.from({ length: size }, (_, row) => {
  const [seq, ...texts] = COLUMNS.map((_, column) => `$${2 + row * COLUMNS.length + column}::text`);
  return `(${seq}::bigint, ${texts.join()})`;
});
const [copy, statement] = [newId("prj"), insertFrom(tuples)];
const valuesOf = (n: number): string[] =>
  rows.slice(n * size, (n + 1) * size).flatMap((row) => COLUMNS.map((name) => row[name]));
console.log(
  size * (await rate(receipts / size, callers, (n: number) => db.sql(statement, [copy, ...valuesOf(n)]))),
);
await db.close();
