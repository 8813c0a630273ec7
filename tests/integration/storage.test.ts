import fs from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { migrate } from "@/lib/db/migrate.ts";
import { getPawprint } from "@/lib/pawprints/agents.ts";
import { tendEmbeddedDatabase } from "@/lib/jobs/tend-embedded-database.ts";
import { cloudAgent, REFUND, REPLY } from "../support/agent.ts";
import { projectClient, setUpConsole } from "../support/api.ts";
import { olderDatabase, startTestConsole } from "../support/console.ts";
import { startProcess } from "../support/processes.ts";
import { freshSettings, onPostgres, ROOT, scratchFolder } from "../support/storage.ts";

async function start(settings) {
  const running = await startTestConsole(settings ?? (await freshSettings()));
  onTestFinished(running.stop);
  return running;
}

test("a database that is newer than the console is refused", async () => {
  const settings = await freshSettings();
  const { platform, stop } = await start(settings);
  await platform.db.sql("INSERT INTO schema_migrations (name) VALUES ('9999_future')");
  await stop();
  await expect(start(settings)).rejects.toThrow("newer than this console");
});

test("another secret is refused, unless the operator says that the first is lost", async () => {
  const settings = await freshSettings();
  const { platform, stop } = await start(settings);
  const project = await setUpConsole(platform.localUrl);
  await project.api.ok("GET", `${project.path}/ledger`);
  await stop();
  const changed = { ...settings, PAWLY_SECRET: "not the secret that it began with" };
  await expect(start(changed)).rejects.toThrow("The secret in PAWLY_SECRET is not this console's");
  vi.spyOn(console, "error").mockImplementation(() => {});
  const { localUrl } = (await start({ ...changed, PAWLY_SECRET_LOST: "true" })).platform;
  const { problem } = await projectClient(localUrl, project.token, "", "").api.ok(
    "GET",
    `${project.path}/ledger`,
  );
  expect(problem).toContain("nothing is being sealed");
});

test.each([
  ["9", "Back it up with the version of Pawly that made it"],
  ["99", "Upgrade Pawly"],
])("an embedded database of PostgreSQL %s is refused, with what to do", async (major, remedy) => {
  const PAWLY_DATA_DIR = scratchFolder();
  fs.mkdirSync(join(PAWLY_DATA_DIR, "database"));
  fs.writeFileSync(join(PAWLY_DATA_DIR, "database", "PG_VERSION"), `${major}\n`);
  await expect(start({ PORT: "0", PAWLY_DATA_DIR })).rejects.toThrow(remedy);
});

test("Pawprints that were stored under migration 0005 open whole", async () => {
  const db = await olderDatabase(await freshSettings(), "0006");
  onTestFinished(db.close);
  await db.script(`
    INSERT INTO organisations (id) VALUES ('o');
    INSERT INTO projects (id, organisation_id, name) VALUES ('p', 'o', 'P'), ('q', 'o', 'Q');
    INSERT INTO pawprint_files (project_id, hash, agent, source, created_at) VALUES
      ('p', 'newer', 'a', 'id: a # newer', '2026-02-01'), ('p', 'older', 'a', 'id: a', '2026-01-01'),
      ('p', 'only', 'b', 'id: b', '2026-01-01'), ('q', 'only', 'b', 'id: b', '2026-03-01');
    INSERT INTO pawprint_versions (project_id, agent, version, source, published_by) VALUES ('p', 'a', 1, 'id: a', 'u')`);
  await migrate(db, join(ROOT, "prisma", "migrations"));

  const scope = { platform: { db }, project: { id: "p" }, user: { id: "u" }, role: "viewer" };
  expect(await getPawprint(scope, { agent: "a" })).toMatchObject({
    kind: "published",
    file_differs: true,
    file: { source: "id: a # newer" },
    published: { source: "id: a", note: null, pushed: false },
  });
  expect(await getPawprint(scope, { agent: "b" })).toMatchObject({
    kind: "file_only",
    seen_at: "2026-01-01T00:00:00.000Z",
  });
});

test("a port that is in use is named, and the failed start lets go of its data", async () => {
  const PORT = new URL((await start()).platform.localUrl).port;
  const settings = await freshSettings();
  await expect(start({ ...settings, PORT })).rejects.toThrow(`Port ${PORT} is already in use`);
  await start(settings);
});

test("stopping answers held requests instead of hanging on them", async () => {
  const { platform, stop } = await start();
  const project = await setUpConsole(platform.localUrl);
  const held = await fetch(`${project.url}/v1/changes`, {
    headers: { authorization: `Bearer ${project.token}` },
  });
  await stop();
  expect(await held.text()).toContain("retry:");
});

test.runIf(onPostgres)("a transaction's queries reach pg one at a time", async () => {
  const { db, localUrl } = (await start()).platform;
  await setUpConsole(localUrl);
  const { query } = pg.Client.prototype;
  const busy = new Set();
  let overlaps = 0;
  const spy = vi.spyOn(pg.Client.prototype, "query").mockImplementation(function (...given) {
    if (busy.has(this)) overlaps++;
    const result = query.apply(this, given);
    if (result) busy.add(this);
    return result?.finally(() => busy.delete(this));
  });
  onTestFinished(() => spy.mockRestore());
  const include = { user: true, projects: true, groups: true };
  await db.transaction(({ prisma }) => prisma.membership.findMany({ include }));
  expect(overlaps).toBe(0);
});

describe.skipIf(onPostgres)("the embedded database", () => {
  test("syncs its log to disk before a call is acknowledged", async () => {
    const { platform } = await start();
    const sync = vi.spyOn(fs, "fsyncSync");
    onTestFinished(() => sync.mockRestore());
    const { pawly } = cloudAgent(await setUpConsole(platform.localUrl), {
      skills: { safe_reply: () => sync.mock.calls.length },
    });
    await pawly.execute(REPLY);
    await pawly.flush();
    sync.mockClear();
    expect((await pawly.execute(REPLY)).result).toBeGreaterThan(0);
  });

  test("is refused to a second process, and goes on serving the first", async () => {
    const settings = await freshSettings();
    const { platform } = await start(settings);
    const second = startProcess(["dist/tests/console-process.js"], settings);
    expect(await second.exited).toBe(1);
    expect(second.output()).toContain("another Pawly console is already running");
    await setUpConsole(platform.localUrl);
  });

  test("starts afresh after a kill during its first initialisation, and keeps its secret private", async () => {
    const folder = scratchFolder();
    fs.mkdirSync(join(folder, "database.new"));
    fs.writeFileSync(join(folder, "database.new", "PG_VERSION"), "half");
    const first = await start({ PORT: "0", PAWLY_DATA_DIR: folder });
    await first.stop();
    const second = await start({ PORT: "0", PAWLY_DATA_DIR: folder });
    expect(second.platform.setupToken).toBe(first.platform.setupToken);
    expect(fs.statSync(join(folder, "secret")).mode & 0o077).toBe(0);
  });

  test("refuses writes while its disk is full, and goes on when there is room", async () => {
    const { db } = (await start()).platform;
    await db.script("CREATE TABLE numbers (n int)");
    const { writeSync } = fs;
    const full = vi.spyOn(fs, "writeSync").mockImplementation((file, bytes, offset, length, position) => {
      if (position + length > fs.fstatSync(file).size) throw Object.assign(new Error(), { code: "ENOSPC" });
      return writeSync(file, bytes, offset, length, position);
    });
    const insert = () => db.sql("INSERT INTO numbers SELECT generate_series(1, 1000)");
    await expect(insert().finally(() => full.mockRestore())).rejects.toThrow("No space left");
    await insert();
    expect(await db.sql("SELECT count(*)::int FROM numbers")).toEqual([{ count: 1000 }]);
  });

  test("ends its process when its log can't be synced, and has lost nothing at the next start", async () => {
    const settings = await freshSettings();
    const failSyncs = `import fs from "node:fs"; process.stdin.on("data", () => {
      fs.fsyncSync = () => { throw Object.assign(new Error(), { code: "EIO" }) }; console.log("failing") })`;
    const preload = `--import=data:text/javascript,${encodeURIComponent(failSyncs)}`;
    const failing = startProcess([preload, "dist/tests/console-process.js"], settings);
    const project = await setUpConsole(await failing.nextLine());
    const { pawly, runs } = cloudAgent(project);
    const { actionId } = await pawly.execute(REFUND);
    failing.send("");
    await failing.nextLine();
    expect([(await pawly.execute(REPLY)).status, runs]).toEqual(["blocked", []]);
    expect(await failing.exited).toBe(1);
    expect(failing.output()).toMatch(/can't go on.*could not fsync/);
    await start({ ...settings, PORT: new URL(project.url).port });
    expect(await project.status(actionId)).toBe("pending");
  });

  test("reports a commit that fails", async () => {
    const { db } = (await start()).platform;
    await db.script("CREATE TABLE twice (n int UNIQUE DEFERRABLE INITIALLY DEFERRED)");
    await expect(db.transaction((tx) => tx.sql("INSERT INTO twice VALUES (1), (1)"))).rejects.toThrow();
  });

  test("is vacuumed and analysed once its tables have changed enough", async () => {
    const { platform } = await start();
    const { pawly } = cloudAgent(await setUpConsole(platform.localUrl));
    await Promise.all(Array.from({ length: 1_000 }, () => pawly.execute(REPLY)));
    await pawly.flush();
    await tendEmbeddedDatabase(platform);
    const [{ rows }] = await platform.db.sql(
      "SELECT reltuples::float8 AS rows FROM pg_class WHERE relname = 'actions'",
    );
    expect(rows).toBe(1_000);
  });
});

describe.runIf(onPostgres)("two instances on one server", () => {
  async function pair() {
    const settings = await freshSettings();
    const [one, two] = await Promise.all([start(settings), start(settings)]);
    const first = await setUpConsole(one.platform.localUrl);
    return { one, first, second: projectClient(two.platform.localUrl, first.token, first.id, first.apiKey) };
  }

  test("migrate together, and 20 callers across them give one run", async () => {
    const { first, second } = await pair();
    const agents = Array.from({ length: 20 }, (_, n) => cloudAgent(n % 2 ? first : second));
    const waiting = agents.map(({ pawly }) =>
      pawly.execute({ ...REFUND, idempotencyKey: "k", waitMs: 20_000 }),
    );
    await expect.poll(first.reviews).toHaveLength(1);
    await second.approve((await second.reviews())[0].action_id);
    for (const { status } of await Promise.all(waiting)) expect(status).toBe("completed");
    expect(agents.flatMap(({ runs }) => runs)).toHaveLength(1);
  });

  test("wake each other's agents, also after the server dropped their connections", async () => {
    const { one, first, second } = await pair();
    const waiting = cloudAgent(first).pawly.execute({ ...REFUND, waitMs: 15_000 });
    await expect.poll(second.reviews).toHaveLength(1);
    const [{ action_id }] = await second.reviews();
    await one.platform.db.sql(
      "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()",
    );
    await expect.poll(async () => (await second.decide(action_id, { decision: "approve" })).status).toBe(200);
    expect((await waiting).status).toBe("completed");
  });
});
