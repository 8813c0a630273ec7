// The ways to a PostgreSQL server: PgBouncer, TLS, and compose.yaml's role.
import { execFileSync } from "node:child_process";
import { appendFileSync, chownSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { ownPostgres, postgresPrograms } from "../faults/own-postgres.ts";
import { cloudAgent, REPLY } from "../support/agent.ts";
import { setUpConsole } from "../support/api.ts";
import { makeCertificate } from "../support/certificate.ts";
import { olderDatabase } from "../support/console.ts";
import { throughPgBouncer } from "../support/pgbouncer.ts";
import { startProcess } from "../support/processes.ts";
import { connect, startOn } from "../support/shared-database.ts";
import { freshDatabase, onPostgres, ROOT, serverSettings } from "../support/storage.ts";

async function expectWorking(databaseUrl: string) {
  const { platform, stop } = await startOn(databaseUrl);
  const project = await setUpConsole(platform.localUrl);
  const { pawly } = cloudAgent(project);
  const results = await Promise.all(Array.from({ length: 20 }, () => pawly.execute(REPLY)));
  expect(new Set(results.map(({ status }) => status))).toEqual(new Set(["completed"]));
  await pawly.close();
  await stop();
}

describe.runIf(onPostgres)("PgBouncer", () => {
  test.each([
    "pool_mode = transaction",
    "pool_mode = statement",
    "pool_mode = transaction\ndefault_pool_size = 1",
    "pool_mode = transaction\nserver_round_robin = 1\ndefault_pool_size = 2",
    "pool_mode = transaction\nserver_round_robin = 1",
  ])("with %j is refused, and its sessions are left as they were", async (settings) => {
    const url = await throughPgBouncer(await freshDatabase(), settings);
    const others = await Promise.all([url, url, url].map(connect));
    const sessions = async () => {
      const state = `SELECT pg_sleep(0.1), current_setting('search_path') AS path, current_setting('enable_seqscan') AS scan,
        (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()) AS locks`;
      return Promise.all(others.map((other) => other.rows(state)));
    };
    const before = await sessions();
    await expect(startOn(`${url}?schema=pawly`)).rejects.toThrow(
      /PgBouncer.*transaction.*pool_mode = session/,
    );
    expect(await sessions()).toEqual(before);
  });

  test("in session mode works, with a schema too", async () => {
    await expectWorking(
      `${await throughPgBouncer(await freshDatabase(), "pool_mode = session")}?schema=pawly`,
    );
  });
});

/** A server of the test's own, with a way to change its files. */
async function configurableServer() {
  const { url } = await ownPostgres();
  const admin = await connect(url);
  const [{ data_directory: folder }] = await admin.rows("SHOW data_directory");
  const configure = async (files: Record<string, string | Buffer>, settings = "") => {
    const { uid, gid } = statSync(folder);
    for (const [name, content] of Object.entries(files)) {
      writeFileSync(join(folder, name), content, { mode: 0o600 });
      chownSync(join(folder, name), uid, gid);
    }
    appendFileSync(join(folder, "postgresql.conf"), settings);
    const loaded = () => admin.rows("SELECT pg_conf_load_time()::text");
    const before = await loaded();
    await admin.query("SELECT pg_reload_conf()");
    await expect.poll(loaded).not.toEqual(before);
  };
  return { url, admin, folder, configure };
}

describe.runIf(onPostgres && postgresPrograms)("a server of the test's own", () => {
  test("with a private certificate works or says what to write, and is always verified", async () => {
    const { url: byAddress, configure } = await configurableServer();
    const [{ key, cert, path }, other] = [makeCertificate("localhost"), makeCertificate("localhost")];
    await configure(
      { "server.key": key, "server.crt": cert, "pg_hba.conf": "hostssl all all all trust\n" },
      "ssl = on\n",
    );
    const url = byAddress.replace("127.0.0.1", "localhost");
    const UNTRUSTED = "sslmode=verify-full&sslrootcert=/path/to/ca.pem";
    for (const [given, remedy] of [
      [url, "put sslmode=verify-full in"],
      ...["prefer", "require", "verify-ca", "verify-full"].map((mode) => [
        `${url}?sslmode=${mode}`,
        UNTRUSTED,
      ]),
      [`${url}?sslrootcert=system`, UNTRUSTED],
      [`${url}?sslrootcert=system&sslmode=require&uselibpqcompat=true`, UNTRUSTED],
      [`${url}?sslrootcert=${other.path}`, UNTRUSTED],
      [`${url}?sslrootcert=${path}.missing`, "path of a PEM file"],
      [`${byAddress}?sslmode=require&sslrootcert=${path}`, "Use a host name that its certificate has"],
      [`${byAddress}?sslmode=verify-ca&sslrootcert=${path}`, "uselibpqcompat=true&sslmode=verify-ca"],
    ])
      await expect(startOn(given), given).rejects.toThrow(remedy);

    await expectWorking(`${url}?sslmode=verify-full&sslrootcert=${path}`);
    await startOn(`${byAddress}?uselibpqcompat=true&sslmode=verify-ca&sslrootcert=${path}`);
    const trusting = startProcess(["dist/tests/console-process.js"], {
      ...serverSettings(`${url}?sslmode=require&sslrootcert=system`),
      NODE_EXTRA_CA_CERTS: path,
    });
    expect(await trusting.nextLine()).toMatch(/^http:/);
    expect(trusting.output()).not.toContain("WARNING");
  });

  test.each(["new", "existing"])(
    "as compose.yaml's %s volume gives the console no superuser",
    async (volume) => {
      const { services } = parse(readFileSync(join(ROOT, "compose.yaml"), "utf8"));
      const { url, admin, folder, configure } = await configurableServer();
      // As the image leaves it, where POSTGRES_USER is the server's first role.
      const [superuser, password] = [services.database.environment.POSTGRES_USER, "it's-a-password"];
      await admin.query("CREATE ROLE renamer SUPERUSER; SET SESSION AUTHORIZATION renamer");
      await admin.query(
        `ALTER ROLE postgres RENAME TO ${superuser}; ALTER ROLE ${superuser} PASSWORD $$${password}$$`,
      );
      await admin.query(`CREATE DATABASE ${superuser} OWNER ${superuser}`);
      await configure({ "pg_hba.conf": "local all all trust\nhost all all all scram-sha-256\n" });
      const { host, port } = new URL(url);
      const asConsole = Object.assign(new URL(services.console.environment.DATABASE_URL), {
        host,
        password,
      }).href;
      const asSuperuser = Object.assign(new URL(asConsole), { username: superuser }).href;
      if (volume === "existing") {
        const db = await olderDatabase({ DATABASE_URL: asSuperuser }, "0009");
        await db
          .script("INSERT INTO sign_in_throttles VALUES ('kept', 1, now() + interval '1 day')")
          .finally(db.close);
      }

      const { command, volumes } = services["database-role"];
      const [source, mounted] = volumes[1].split(":");
      const [program, ...parameters] = command.map((word) => word.replace(mounted, join(ROOT, source)));
      const env = { PGHOST: folder, PGPORT: port, POSTGRES_PASSWORD: password };
      const makeRole = () => execFileSync(join(postgresPrograms!, program), parameters, { env });
      makeRole();
      await expectWorking(asConsole);
      makeRole();
      const session = await connect(asConsole);
      expect(await session.rows("SHOW is_superuser")).toEqual([{ is_superuser: "off" }]);
      expect(await session.rows("SELECT FROM sign_in_throttles WHERE subject = 'kept'")).toHaveLength(
        volume === "existing" ? 1 : 0,
      );
      await expect(connect(asSuperuser)).rejects.toThrow("password authentication failed");
    },
  );
});
