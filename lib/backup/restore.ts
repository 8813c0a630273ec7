import { givenSecret, secretPlace } from "@/lib/db/data-folder.ts";
import type { Session } from "@/lib/db/long-session.ts";
import { appliedMigrations, migrate, takeTurn } from "@/lib/db/migrate.ts";
import { madeBy, migrationsFolder, migrationsIn } from "@/lib/db/migration-files.ts";
import { isConsoleRunning } from "@/lib/db/watch-connection.ts";
import { StartupError } from "@/lib/platform/config.ts";
import { readContents, readPieces } from "./file.ts";
import { loadRows } from "./load-rows.ts";
import { makeSafe, type Precautions } from "./make-safe.ts";
import { openSession, type Job } from "./session.ts";

export interface Restored extends Precautions {
  madeAt: string;
  /** Other applications' tables, which a backup by an earlier version may hold. */
  foreignTables: string[];
}

/** One transaction, so that the database is left either as it was or whole, up to date and paused. */
export async function restore({ config, root, path, onProgress }: Job): Promise<Restored> {
  const secret = givenSecret(config);
  const { made_at: madeAt, pawly, migrations } = await readContents(path, secret, secretPlace(config));
  const folder = migrationsFolder(root);
  const known = migrationsIn(folder);
  if (migrations.some((name) => !known.includes(name)))
    throw new StartupError(`This backup is from a newer Pawly (${pawly}). Upgrade this one first.`);

  onProgress("Checking the backup");
  for await (const piece of readPieces(path, secret)) void piece;

  const session = await openSession(config);
  try {
    // A console that starts from here on waits for the commit.
    await session.script(`BEGIN; ${takeTurn(session)}`);
    await requireEmpty(session, folder, migrations);
    onProgress("Restoring");
    await migrate(session, folder, migrations);
    const tables = madeBy(folder, migrations, "TABLE");
    const foreignTables = await loadRows(session, tables, readPieces(path, secret));
    await migrate(session, folder);
    const precautions = await makeSafe(session, madeAt);
    await session.script("COMMIT");
    return { ...precautions, madeAt, foreignTables };
  } finally {
    await session.close();
  }
}

/** A console that was started but never set up has left tables with no rows, which will do if they are no newer. */
async function requireEmpty(session: Session, folder: string, migrations: string[]): Promise<void> {
  const { kind, sql, schema } = session;
  const instead =
    kind === "server"
      ? "Set DATABASE_URL to a new database, or to a new ?schema=."
      : "Set PAWLY_DATA_DIR to a new folder.";
  const applied = await appliedMigrations(session, migrationsIn(folder));
  for (const table of madeBy(folder, applied, "TABLE")) {
    if ((await sql(`SELECT 1 FROM "${table}" LIMIT 1`)).length > 0)
      throw new StartupError(`The database is not empty, and a restore replaces nothing. ${instead}`);
  }
  if (applied.some((name) => !migrations.includes(name)))
    throw new StartupError(`A console that is newer than the backup has made its tables here. ${instead}`);
  if (await isConsoleRunning(sql, schema))
    throw new StartupError("A console is running on this database. Stop it first.");
}
