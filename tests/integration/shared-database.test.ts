// A database that the console shares with other applications, and with other installations.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { backUp } from "@/lib/backup/back-up.ts";
import { writeBackup } from "@/lib/backup/file.ts";
import { restore } from "@/lib/backup/restore.ts";
import { migrate, takeTurn } from "@/lib/db/migrate.ts";
import { madeBy, migrationsFolder, migrationsIn } from "@/lib/db/migration-files.ts";
import { openServer } from "@/lib/db/server.ts";
import { topics } from "@/lib/db/signals.ts";
import { readConfig } from "@/lib/platform/config.ts";
import { cloudAgent, REFUND, REPLY } from "../support/agent.ts";
import { projectClient, setUpConsole } from "../support/api.ts";
import { olderDatabase } from "../support/console.ts";
import { addRole, connect, startOn } from "../support/shared-database.ts";
import {
  freshDatabase,
  freshSettings,
  onPostgres,
  ROOT,
  scratchFolder,
  SECRET,
  serverSettings,
} from "../support/storage.ts";

const FOLDER = migrationsFolder(ROOT);
const ALL = migrationsIn(FOLDER);
const OUR_TABLES = [...madeBy(FOLDER, ALL, "TABLE"), "schema_migrations"].sort();

const job = (url: string, path: string) => ({
  config: readConfig(serverSettings(url)),
  root: ROOT,
  path,
  onProgress() {},
});
const newFile = () => join(scratchFolder(), "pawly.backup");

async function shared() {
  const database = await freshDatabase();
  const admin = await connect(database);
  const namesOf = async (query, values?) => (await admin.rows(query, values)).map(({ name }) => name).sort();
  const tablesIn = (schema) =>
    namesOf("SELECT tablename AS name FROM pg_tables WHERE schemaname = $1", [schema]);
  return { database, admin, namesOf, tablesIn };
}

/** A console that has been set up and has one receipt. `isAt` says whether another console has that receipt. */
async function used(url: string) {
  const running = await startOn(url);
  const project = await setUpConsole(running.platform.localUrl);
  const { pawly } = cloudAgent(project);
  const { actionId } = await pawly.execute(REPLY);
  await pawly.close();
  await project.api.ok("GET", `${project.path}/ledger`);
  const isAt = async (otherUrl: string) => {
    const { platform, stop } = await startOn(otherUrl);
    const { api, path } = projectClient(platform.localUrl, project.token, project.id, project.apiKey);
    return (await api.send("GET", `${path}/receipts/${actionId}`).finally(stop)).status === 200;
  };
  return { ...running, project, isAt };
}

/** As the versions that ignored `?schema=` left it: in `public`, with no label. */
async function earlierInstallation({ database, admin }) {
  const installation = await used(database);
  await installation.stop();
  await admin.query("COMMENT ON TABLE schema_migrations IS NULL");
  return installation;
}

test("the migrations' tables and functions are all that a new database holds", async () => {
  const db = await olderDatabase(await freshSettings(), "9999");
  const found = await db
    .sql(
      `SELECT relname::text AS name FROM pg_class c WHERE relnamespace = 'public'::regnamespace AND relkind <> 'i'
        AND NOT (relkind = 'S' AND EXISTS (SELECT FROM pg_depend WHERE objid = c.oid AND deptype IN ('a', 'i')))
      UNION ALL SELECT proname::text FROM pg_proc WHERE pronamespace = 'public'::regnamespace`,
    )
    .finally(db.close);
  expect(found.map(({ name }) => name).sort()).toEqual(
    [...OUR_TABLES, ...madeBy(FOLDER, ALL, "FUNCTION")].sort(),
  );
});

describe.runIf(onPostgres)("?schema=", () => {
  test.each(["pawly", "Pawly's $$ staging.1"])(
    "%s gets every table, beside tables of the same names",
    async (schema) => {
      const { database, admin, tablesIn } = await shared();
      await admin.query(
        "CREATE TABLE users (id int); CREATE TABLE schema_migrations (version text); CREATE TYPE role AS ENUM ()",
      );
      const url = `${database}?schema=${encodeURIComponent(schema)}`;
      const [{ project }] = await Promise.all([used(url), startOn(url)]);
      const waiting = cloudAgent(project).pawly.execute({ ...REFUND, waitMs: 20_000 });
      await expect.poll(project.reviews).toHaveLength(1);
      await project.approve((await project.reviews())[0].action_id);
      expect((await waiting).status).toBe("completed");
      expect(await tablesIn(schema)).toEqual(OUR_TABLES);
      expect(await tablesIn("public")).toEqual(["schema_migrations", "users"]);
    },
  );

  test("keeps installations' data, signals and locks apart", async () => {
    const { database, admin } = await shared();
    const first = await used(database);
    await admin.query(`BEGIN; ${takeTurn(first.platform.db)}`);
    const url = `${database}?schema=second`;
    const [second, twin] = [await startOn(url), await startOn(url)];
    await admin.query("COMMIT");
    expect(await first.isAt(url)).toBe(false);

    const heard = [];
    for (const [name, { platform }] of Object.entries({ first, twin }))
      platform.signals.listen([topics.keys, topics.action("last")], (topic) =>
        heard.push(`${name} ${topic}`),
      );
    second.platform.signals.send([topics.keys]);
    await expect.poll(() => heard).toEqual(["twin keys"]);
    // Notifications arrive in order, so the other installation's would have come before this.
    (await startOn(database)).platform.signals.send([topics.action("last")]);
    await expect.poll(() => heard).toEqual(["twin keys", "first action:last"]);
  });

  test("a schema with the role's name doesn't take the place of an installation in public", async () => {
    const { database, admin } = await shared();
    const first = await used(database);
    const [{ role }] = await admin.rows("SELECT current_user AS role");
    await used(`${database}?schema=${role}`);
    expect(await first.isAt(database)).toBe(true);
  });

  test("without it, the role's own schema is used", async () => {
    const { database, admin, tablesIn } = await shared();
    const { name, url } = await addRole(database);
    await admin.query(`CREATE SCHEMA AUTHORIZATION ${name}`);
    await used(url);
    expect([await tablesIn(name), await tablesIn("public")]).toEqual([OUR_TABLES, []]);
  });

  test("an earlier version's tables in public keep opening, for that URL and no other schema's", async () => {
    const world = await shared();
    const { database, admin, tablesIn } = world;
    const { isAt } = await earlierInstallation(world);
    await admin.query("CREATE SCHEMA pawly");
    const [url, file] = [`${database}?schema=pawly`, newFile()];
    await backUp(job(url, file));
    await expect(restore(job(url, file))).rejects.toThrow("not empty");
    await expect(
      startOn(`${database}?schema=second`, { PAWLY_SECRET: "a second installation's" }),
    ).rejects.toThrow("upgrade and start that one first");
    expect([await isAt(url), await isAt(url), await isAt(database)]).toEqual([true, true, true]);
    expect([await isAt(`${database}?schema=second`), await tablesIn("pawly")]).toEqual([false, []]);

    await restore(job(`${database}?schema=moved`, file));
    expect([await isAt(`${database}?schema=moved`), await tablesIn("moved")]).toEqual([true, OUR_TABLES]);
  });
});

test.runIf(onPostgres)("a migration outlasts the server's time limit for statements", async () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, "0001_slow"));
  writeFileSync(join(folder, "0001_slow", "migration.sql"), "CREATE TABLE slow AS SELECT pg_sleep(3)::text");
  const db = await openServer(`${await freshDatabase()}?statement_timeout=2000`);
  await migrate(db, folder);
  expect(await db.sql("SELECT FROM slow").finally(db.close)).toHaveLength(1);
});

describe.runIf(onPostgres)("other roles", () => {
  const USABLE = `
    SELECT relname AS name FROM pg_class WHERE relnamespace::regnamespace::text IN ('public', 'pawly') AND CASE relkind
      WHEN 'S' THEN has_sequence_privilege($1, oid, 'USAGE, SELECT, UPDATE')
      WHEN 'r' THEN has_table_privilege($1, oid, 'DELETE, TRUNCATE, TRIGGER')
        OR has_any_column_privilege($1, oid, 'SELECT, INSERT, UPDATE, REFERENCES') END
    UNION ALL SELECT proname FROM pg_proc
    WHERE pronamespace::regnamespace::text IN ('public', 'pawly') AND has_function_privilege($1, oid, 'EXECUTE')`;

  async function generousHost() {
    const world = await shared();
    const [ours, anonymous] = [await addRole(world.database), await addRole(world.database)];
    await world.admin.query(`GRANT CREATE ON DATABASE ${new URL(ours.url).pathname.slice(1)} TO ${ours.name};
      GRANT ALL ON SCHEMA public TO ${ours.name}`);
    const owner = await connect(ours.url);
    for (const kind of ["TABLES", "SEQUENCES", "FUNCTIONS", "SCHEMAS"])
      await owner.query(`ALTER DEFAULT PRIVILEGES GRANT ALL ON ${kind} TO ${anonymous.name}`);
    await owner.query("CREATE TABLE posts (id serial)");
    return { ...world, ours, owner, anonymous, usable: () => world.namesOf(USABLE, [anonymous.name]) };
  }
  const THEIRS = ["posts", "posts_id_seq"];

  test.each(["", "?schema=pawly"])(
    "can use nothing of a new installation's%s, and keep what is theirs",
    async (query) => {
      const { ours, owner, usable } = await generousHost();
      await used(ours.url + query);
      expect(await usable()).toEqual(THEIRS);
      await owner.query("CREATE TABLE later ()");
      expect(await usable()).toEqual(["later", ...THEIRS]);
    },
  );

  test("lose what an existing installation granted, and get nothing from its upgrade or a restore", async () => {
    const { ours, owner, anonymous, usable } = await generousHost();
    await (await olderDatabase({ DATABASE_URL: ours.url }, "0004")).close();
    await owner.query(`GRANT ALL ON users TO ${anonymous.name} WITH GRANT OPTION; GRANT SELECT ON actions TO PUBLIC;
      GRANT SELECT (hash) ON project_keys TO ${anonymous.name}; GRANT ALL ON FUNCTION refuse_ledger_change TO PUBLIC`);
    await (
      await connect(anonymous.url)
    ).query("GRANT SELECT ON users TO PUBLIC; GRANT UPDATE (email) ON users TO PUBLIC");
    await used(ours.url);
    expect(await usable()).toEqual(THEIRS);

    await owner.query(`GRANT ALL ON ALL SEQUENCES IN SCHEMA public TO ${anonymous.name}`);
    await startOn(ours.url);
    const file = newFile();
    await backUp(job(ours.url, file));
    await restore(job(`${ours.url}?schema=pawly`, file));
    expect(await usable()).toEqual(THEIRS);
  });
});

describe.runIf(onPostgres)("a backup and a restore", () => {
  const ORDERS = `CREATE TABLE orders (id serial, note text); CREATE INDEX orders_note ON orders (note);
    INSERT INTO orders (note) VALUES ('the shop''s own order')`;

  test("neither read, lock nor change another application's tables", async () => {
    const [source, target, file] = [await shared(), await shared(), newFile()];
    for (const { admin } of [source, target]) {
      await admin.query(ORDERS);
      await admin.query("BEGIN; LOCK TABLE orders");
    }
    const { isAt } = await used(source.database);
    await backUp(job(source.database, file));
    expect(gunzipSync(readFileSync(file)).toString()).not.toContain("own order");
    await restore(job(target.database, file));
    expect(await isAt(target.database)).toBe(true);
    expect(await target.admin.rows("SELECT id FROM orders")).toEqual([{ id: 1 }]);
  });

  test("leave out another application's tables that an earlier version backed up", async () => {
    const [{ database, admin }, file] = [await shared(), newFile()];
    await admin.query(ORDERS);
    const contents = {
      made_at: new Date().toISOString(),
      pawly: "0.1.0",
      migrations: ALL.filter((name) => name < "0014"),
    };
    await writeBackup(file, SECRET, contents, Readable.from([{ table: "orders" }, { rows: '[{"id":7}]' }]));
    expect((await restore(job(database, file))).foreignTables).toEqual(["orders"]);
    expect(await admin.rows("SELECT id FROM orders")).toEqual([{ id: 1 }]);
  });

  test("work whatever date style the database has, and name a right that they lack", async () => {
    const [{ database, admin }, file] = [await shared(), newFile()];
    const { name, url } = await addRole(database);
    const [{ db }] = await admin.rows("SELECT quote_ident(current_database()) AS db");
    await admin.query(`ALTER DATABASE ${db} SET datestyle = 'SQL, DMY';
      GRANT CREATE ON DATABASE ${db} TO ${name}; REVOKE TEMPORARY ON DATABASE ${db} FROM PUBLIC`);
    const { isAt } = await used(`${url}?schema=first`);
    const refusal = await backUp(job(`${url}?schema=first`, file)).catch(({ message }) => message);
    await admin.query(/GRANT TEMPORARY .*;/.exec(refusal)[0]);
    await backUp(job(`${url}?schema=first`, file));
    await restore(job(`${url}?schema=second`, file));
    expect(await isAt(`${url}?schema=second`)).toBe(true);
  });

  test("are held up only by a console of the same schema", async () => {
    const [{ database }, file] = [await shared(), newFile()];
    await used(`${database}?schema=first`);
    await backUp(job(`${database}?schema=first`, file));
    const { stop } = await startOn(`${database}?schema=second&application_name=renamed`);
    await expect(restore(job(`${database}?schema=second`, file))).rejects.toThrow("A console is running");
    await stop();

    await restore(job(`${database}?schema=second`, file));
    await expect(backUp(job(`${database}?schema=third`, file))).rejects.toThrow("No console has used");
  });
});

describe.runIf(onPostgres)("a start is refused, with what to do and nothing left behind,", () => {
  test.each([
    ["schema_migrations", "(version text); INSERT INTO schema_migrations VALUES ('20240101')"],
    ["schema_migrations", "(name text); INSERT INTO schema_migrations VALUES ('0001_initial')"],
    ["schema_migrations", "(name text PRIMARY KEY, applied_at timestamptz)"],
    ["users", "(id int)"],
    ["skills", "(id int)"],
  ])("beside another application's %s %s", async (table, rest) => {
    const { database, admin, tablesIn } = await shared();
    await admin.query(`CREATE TABLE ${table} ${rest}`);
    await expect(startOn(database)).rejects.toMatchObject({
      name: "StartupError",
      message: expect.stringMatching(new RegExp(`${table}.*nother application.*\\?schema=`)),
    });
    expect(await tablesIn("public")).toEqual([table]);
  });

  test.each(["", "?schema=pawly", "?schema=closed"])("without the right to create%s", async (query) => {
    const { database, admin } = await shared();
    const { url } = await addRole(database);
    await admin.query("CREATE SCHEMA closed");
    const { name, message } = await startOn(url + query).catch((error) => error);
    expect([name, message]).toEqual(["StartupError", expect.stringContaining("may not create")]);
    await admin.query(message.split("run: ")[1]);
    await used(url + query);
  });

  test("when the tables are another role's", async () => {
    const { database } = await shared();
    await startOn(database);
    await expect(startOn((await addRole(database)).url)).rejects.toThrow("belong to the role");
  });

  test.each(["pg_mine", 'a"b', "x".repeat(64)])("with the schema %s", async (schema) => {
    await expect(startOn(`${process.env.TEST_DATABASE_URL}?schema=${schema}`)).rejects.toThrow(
      "?schema= must",
    );
  });
});
