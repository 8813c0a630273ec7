import { join } from "node:path";
import { givenSecret, secretPlace } from "@/lib/db/data-folder.ts";
import { appliedMigrations, migrate, migrationsIn, TAKE_TURN } from "@/lib/db/migrate.ts";
import { StartupError, type Config } from "@/lib/platform/config.ts";
import { readContents, readPieces } from "./file.ts";
import { loadRows } from "./load-rows.ts";
import { makeSafe, type Precautions } from "./make-safe.ts";
import { openSession, tablesOf, type Session } from "./session.ts";

export interface Restored extends Precautions {
  madeAt: string;
  /** Tables that were in the database, but that no migration makes. */
  foreignTables: string[];
}

interface Job {
  config: Config;
  /** The folder that holds package.json. */
  root: string;
  path: string;
  onProgress: (step: string) => void;
}

/** One transaction, so that the database is left either as it was or whole, up to date and paused. */
export async function restore({ config, root, path, onProgress }: Job): Promise<Restored> {
  const secret = givenSecret(config);
  const { made_at: madeAt, pawly, migrations } = await readContents(path, secret, secretPlace(config));
  const folder = join(root, "prisma", "migrations");
  const known = migrationsIn(folder);
  if (migrations.some((name) => !known.includes(name)))
    throw new StartupError(`This backup is from a newer Pawly (${pawly}). Upgrade this one first.`);

  onProgress("Checking the backup");
  for await (const piece of readPieces(path, secret)) void piece;

  const session = await openSession(config);
  try {
    // A console that starts from here on waits for the commit.
    await session.script(`BEGIN; ${TAKE_TURN}`);
    await requireEmpty(session, migrations);
    onProgress("Restoring");
    await migrate(session, folder, migrations);
    const foreignTables = await loadRows(session, readPieces(path, secret));
    await migrate(session, folder);
    const precautions = await makeSafe(session, madeAt);
    await session.script("COMMIT");
    return { ...precautions, madeAt, foreignTables };
  } finally {
    await session.close();
  }
}

const CONSOLES = `SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'pawly'
  AND wait_event IS DISTINCT FROM 'advisory'`;

/** A console that was started but never set up has left tables with no rows, which will do if they are no newer. */
async function requireEmpty(session: Session, migrations: string[]): Promise<void> {
  const { kind, sql } = session;
  const instead =
    kind === "server" ? "Set DATABASE_URL to a new database." : "Set PAWLY_DATA_DIR to a new folder.";
  const tables = await tablesOf(session);
  for (const table of tables.filter((name) => name !== "schema_migrations")) {
    if ((await sql(`SELECT 1 FROM ${table} LIMIT 1`)).length > 0)
      throw new StartupError(`The database is not empty, and a restore replaces nothing. ${instead}`);
  }
  const applied = tables.includes("schema_migrations") ? await appliedMigrations(session) : [];
  if (applied.some((name) => !migrations.includes(name)))
    throw new StartupError(`A console that is newer than the backup has made its tables here. ${instead}`);
  if ((await sql(CONSOLES)).length > 0)
    throw new StartupError("A console is running on this database. Stop it first.");
}
