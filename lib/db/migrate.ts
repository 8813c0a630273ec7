import pg from "pg";
import { StartupError } from "@/lib/platform/config.ts";
import { messageOf } from "@/sdk/src/core/refusal.ts";
import { isLostConnection, onlyRow, type Database } from "./database.ts";
import { madeBy, migrationsIn, readMigration } from "./migration-files.ts";
import { revokeGrants } from "./revoke-grants.ts";
import { IS_OURS, labelFor, lockKey } from "./schema.ts";

type Migratable = Pick<Database, "sql" | "script" | "schema">;

const OWN_SCHEMA = "Give Pawly a schema of its own, with ?schema=NAME in DATABASE_URL.";

/** PostgreSQL's codes for a table, a type or a function that exists already. */
const NAME_TAKEN = ["42P07", "42710", "42723"];

const STATE = `
  SELECT quote_ident(current_user) AS role, quote_ident(current_database()) AS database, quote_ident($1) AS schema,
    n.oid IS NOT NULL AS has_schema, m.oid IS NOT NULL AS has_table, ${IS_OURS} AS is_ours,
    obj_description(m.oid, 'pg_class') IS NOT NULL AS has_label,
    m.relowner::regrole::text AS owner, pg_has_role(m.relowner, 'USAGE') AS owns,
    coalesce(has_schema_privilege(n.oid, 'USAGE') AND has_schema_privilege(n.oid, 'CREATE'),
      has_database_privilege(current_database(), 'CREATE')) AS may_create
  FROM (SELECT) one LEFT JOIN pg_namespace n ON n.nspname = $1::text
    LEFT JOIN pg_class m ON m.relnamespace = n.oid AND m.relname = 'schema_migrations'`;

/** Its names are quoted as SQL needs them. */
type State = Record<"role" | "database" | "schema" | "owner", string> &
  Record<"has_schema" | "has_table" | "is_ours" | "has_label" | "owns" | "may_create", boolean>;

/** Held until the end of a transaction, so that instances that start together take turns. */
export function takeTurn({ schema }: Migratable): string {
  return `SELECT pg_advisory_xact_lock(${lockKey(schema, "migrations")}, 0)`;
}

/**
 * Applies the migrations that the database lacks, all or none, and takes back what other roles were granted.
 * It needs no Prisma CLI.
 */
export async function migrate(db: Migratable, folder: string, names = migrationsIn(folder)): Promise<void> {
  const run = (...statements: (string | false)[]): Promise<void> =>
    db.script([takeTurn(db), ...statements].filter(Boolean).join("\n;\n"));
  const revoke = (made: string[]): string =>
    revokeGrants(["schema_migrations", ...madeBy(folder, made, "TABLE")], madeBy(folder, made, "FUNCTION"));
  const label = `COMMENT ON TABLE schema_migrations IS ${pg.escapeLiteral(labelFor(db.schema.named))}`;

  // Waits for a restore, or for another instance's migrations.
  await run();
  const state = await stateOf(db);
  const applied = await appliedMigrations(db, names, state);
  if (state.has_table) {
    if (!state.owns) throw notOwner(state);
    await run(!state.has_label && label, revoke(applied));
  }
  const pending = names.filter((name) => !applied.includes(name));
  if (pending.length === 0) return;
  if (!state.may_create) throw mayNotCreate(state);
  try {
    await run(
      !state.has_schema && `CREATE SCHEMA ${state.schema}`,
      !state.has_table &&
        `CREATE TABLE schema_migrations (name text PRIMARY KEY, applied_at timestamptz DEFAULT now()); ${label}`,
      `INSERT INTO schema_migrations (name) VALUES ${pending.map((name) => `('${name}')`).join()}`,
      ...pending.map((name) => readMigration(folder, name)),
      revoke(names),
    );
  } catch (error) {
    // It also fails when another instance got there first.
    const now = await appliedMigrations(db, names).catch(() => []);
    if (now.length < names.length) throw isLostConnection(error) ? error : failure(state, error);
  }
}

/** None if no console has used this schema. It refuses any that is not among the `known`. */
export async function appliedMigrations(db: Migratable, known: string[], given?: State): Promise<string[]> {
  const state = given ?? (await stateOf(db));
  if (!state.has_table) return [];
  if (!state.is_ours) {
    throw new StartupError(
      `The table schema_migrations in the schema ${state.schema} is another application's. ${OWN_SCHEMA}`,
    );
  }
  const rows = await db
    .sql<{ name: string }>("SELECT name FROM schema_migrations ORDER BY name")
    .catch((error: unknown) => Promise.reject(state.owns ? (error as Error) : notOwner(state)));
  const unknown = rows.find(({ name }) => !known.includes(name));
  if (unknown) {
    throw new StartupError(
      `The database is newer than this console: it has the migration ${unknown.name}. Upgrade Pawly.`,
    );
  }
  return rows.map(({ name }) => name);
}

async function stateOf({ sql, schema }: Migratable): Promise<State> {
  return onlyRow(await sql<State>(STATE, [schema.name]));
}

function notOwner({ schema, owner, role }: State): StartupError {
  return new StartupError(
    `Pawly's tables in the schema ${schema} belong to the role ${owner}. Connect as that role, or run: ` +
      `GRANT ${owner} TO ${role};\nFor a second installation, name another schema with ?schema=NAME in DATABASE_URL.`,
  );
}

function mayNotCreate({ has_schema, schema, database, role }: State): StartupError {
  return new StartupError(
    has_schema
      ? `The role ${role} may not create tables in the schema ${schema}. ` +
          `Have its owner run: GRANT USAGE, CREATE ON SCHEMA ${schema} TO ${role};`
      : `The role ${role} may not create the schema ${schema} in the database ${database}. ` +
          `Have an administrator run: CREATE SCHEMA ${schema} AUTHORIZATION ${role};`,
  );
}

function failure({ schema, has_table }: State, error: unknown): StartupError {
  const cause = `The migrations failed in the schema ${schema}, and none was applied: ${messageOf(error)}.`;
  if (!NAME_TAKEN.includes((Object(error) as pg.DatabaseError).code ?? "")) return new StartupError(cause);
  const remedy = has_table ? "Back up, and restore with another ?schema=NAME in DATABASE_URL." : OWN_SCHEMA;
  return new StartupError(`${cause} Another application has that name. ${remedy}`);
}
