import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { StartupError } from "@/lib/platform/config.ts";
import type { Database } from "./database.ts";

/** Held until the end of a script, so that instances that start together take turns. */
export const TAKE_TURN = "SELECT pg_advisory_xact_lock(hashtext('pawly migrations'))";

type Migratable = Pick<Database, "sql" | "script">;

export function migrationsIn(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => /^\d+_\w+$/.test(name))
    .sort();
}

/** Applies the migrations that the database lacks, each whole or not at all. It needs no Prisma CLI. */
export async function migrate(db: Migratable, folder: string, names = migrationsIn(folder)): Promise<void> {
  await db.script(`${TAKE_TURN};
    CREATE TABLE IF NOT EXISTS schema_migrations (name text PRIMARY KEY, applied_at timestamptz DEFAULT now())`);
  const applied = await appliedMigrations(db);
  const unknown = applied.find((name) => !names.includes(name));
  if (unknown) {
    throw new StartupError(
      `The database is newer than this console: it has the migration ${unknown}. Upgrade Pawly.`,
    );
  }
  for (const name of names.filter((name) => !applied.includes(name))) {
    const statements = readFileSync(join(folder, name, "migration.sql"), "utf8");
    try {
      await db.script(
        `${TAKE_TURN}; INSERT INTO schema_migrations (name) VALUES ('${name}');\n${statements}`,
      );
    } catch (error) {
      // The insert fails when another instance got there first.
      if (!(await appliedMigrations(db).catch((): string[] => [])).includes(name)) throw error;
    }
  }
}

export async function appliedMigrations({ sql }: Migratable): Promise<string[]> {
  return (await sql<{ name: string }>("SELECT name FROM schema_migrations")).map(({ name }) => name);
}
