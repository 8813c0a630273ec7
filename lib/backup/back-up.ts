import { statSync } from "node:fs";
import { join } from "node:path";
import { FolderInUse, givenSecret, secretPlace } from "@/lib/db/data-folder.ts";
import { onlyRow } from "@/lib/db/database.ts";
import type { Session } from "@/lib/db/long-session.ts";
import { appliedMigrations } from "@/lib/db/migrate.ts";
import { madeBy, migrationsFolder, migrationsIn } from "@/lib/db/migration-files.ts";
import { StartupError } from "@/lib/platform/config.ts";
import { VERSION } from "@/lib/platform/release.ts";
import { opensSigningKey } from "@/lib/proof/signing-key.ts";
import { requireReplaceable, writeBackup, type Piece } from "./file.ts";
import { withLiveCopy } from "./live-copy.ts";
import { openSession, type Job } from "./session.ts";

/** The console builds its search index again from the ledger. */
const LEFT_OUT = ["search_cursors", "search_segments", "search_pages"];

// Cut by size in the database, since one row can be megabytes and the next thousand tiny.
const NEXT_ROWS = `
  CREATE FUNCTION pg_temp.next_rows() RETURNS text LANGUAGE plpgsql AS $$
  DECLARE source refcursor := 'backup'; one text; taken text[]; bytes int := 0;
  BEGIN
    WHILE bytes < 1000000 LOOP
      FETCH source INTO one;
      EXIT WHEN NOT FOUND;
      taken := array_append(taken, one);
      bytes := bytes + octet_length(one);
    END LOOP;
    RETURN '[' || array_to_string(taken, ',') || ']';
  END $$`;

/** Writes all that the console had at one moment, whether or not it is running. */
export async function backUp({ config, root, path, onProgress }: Job): Promise<void> {
  if (!config.databaseUrl) requireOwnDatabase(config.dataDir);
  const secret = givenSecret(config);
  await requireReplaceable(path);
  const write = async (session: Session): Promise<void> => {
    try {
      await requireTemporaryObjects(session);
      await session.script(NEXT_ROWS);
      await session.script("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
      const made_at = new Date().toISOString();
      const folder = migrationsFolder(root);
      const migrations = await appliedMigrations(session, migrationsIn(folder));
      if (migrations.length === 0) throw new StartupError("No console has used this database.");
      const tables = madeBy(folder, migrations, "TABLE").filter((table) => !LEFT_OUT.includes(table));
      // An upgrade that rewrites a table must wait, or the snapshot would show that table empty.
      await session.script(`LOCK TABLE ${tables.map((table) => `"${table}"`).join()} IN ACCESS SHARE MODE`);
      // Or the backup would ask for a secret that opens nothing in it.
      if (!(await opensSigningKey(session.sql, secret)))
        throw new StartupError(`The secret in ${secretPlace(config)} is not this console's.`);
      onProgress("Writing the backup");
      await writeBackup(path, secret, { made_at, pawly: VERSION, migrations }, piecesOf(session, tables));
    } finally {
      await session.close();
    }
  };

  const session = await openSession(config).catch((error: unknown) => {
    if (!(error instanceof FolderInUse)) throw error;
  });
  if (session) return write(session);
  onProgress("Copying the running console's database");
  await withLiveCopy(config.dataDir, async (dataDir) => write(await openSession({ dataDir })));
}

/** Another user, such as root, would leave files there that the console can't open. */
function requireOwnDatabase(dataDir: string): void {
  const stats = statSync(join(dataDir, "database"), { throwIfNoEntry: false });
  if (!stats)
    throw new StartupError(
      `${dataDir} holds no database. Set PAWLY_DATA_DIR or DATABASE_URL as the console has them.`,
    );
  if (stats.uid !== (process.getuid?.() ?? stats.uid))
    throw new StartupError(`Run this as the user who runs the console, and owns ${dataDir}.`);
}

/** The console itself makes none, so its role may lack the right. */
async function requireTemporaryObjects({ sql }: Session): Promise<void> {
  const [missing] = await sql<{ grant: string }>(
    `SELECT format('GRANT TEMPORARY ON DATABASE %I TO %I;', current_database(), current_user) AS grant
    WHERE NOT has_database_privilege(current_database(), 'TEMPORARY')`,
  );
  if (missing)
    throw new StartupError(
      `A backup makes a temporary function. Have the database's owner run: ${missing.grant}`,
    );
}

async function* piecesOf({ sql, script }: Session, tables: string[]): AsyncGenerator<Piece> {
  const nextRows = async (): Promise<string | null> =>
    onlyRow(await sql<{ rows: string | null }>("SELECT pg_temp.next_rows() AS rows")).rows;
  for (const table of tables) {
    yield { table };
    await script(`DECLARE backup NO SCROLL CURSOR FOR SELECT row_to_json(t.*)::text FROM ONLY "${table}" t`);
    for (let rows; (rows = await nextRows()) !== null;) yield { rows };
    await script("CLOSE backup");
  }
}
