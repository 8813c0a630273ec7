import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export function migrationsFolder(root: string): string {
  return join(root, "prisma", "migrations");
}

export function migrationsIn(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => /^\d+_\w+$/.test(name))
    .sort();
}

export function readMigration(folder: string, name: string): string {
  return readFileSync(join(folder, name, "migration.sql"), "utf8");
}

/**
 * The tables or functions that these migrations leave. Whatever else is in the schema is another application's.
 * A test compares the list with a new database, in case a migration makes one in a way that this doesn't read.
 */
export function madeBy(folder: string, names: readonly string[], kind: "TABLE" | "FUNCTION"): string[] {
  const made = new Set<string>();
  const statement = new RegExp(`^(CREATE|DROP) ${kind} "?(\\w+)`, "gm");
  for (const name of names)
    for (const [, verb, object = ""] of readMigration(folder, name).matchAll(statement))
      made[verb === "CREATE" ? "add" : "delete"](object);
  return [...made].sort();
}
