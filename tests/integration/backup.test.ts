import { cpSync, mkdirSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { backUp } from "@/lib/backup/back-up.ts";
import { isBeingCopied, withLiveCopy } from "@/lib/backup/live-copy.ts";
import { restore } from "@/lib/backup/restore.ts";
import { openSession } from "@/lib/backup/session.ts";
import { lockDataFolder } from "@/lib/db/data-folder.ts";
import { migrate } from "@/lib/db/migrate.ts";
import { migrationsIn } from "@/lib/db/migration-files.ts";
import { readConfig } from "@/lib/platform/config.ts";
import { cloudAgent, REFUND, REPLY } from "../support/agent.ts";
import { apiClient, projectClient, setUpConsole } from "../support/api.ts";
import { startTestConsole } from "../support/console.ts";
import { download, linesAt, saved, verify } from "../support/ledger.ts";
import { AGENT, PAWPRINT } from "../support/pawprint.ts";
import { startProcess } from "../support/processes.ts";
import { sent } from "../support/python.ts";
import { freshSettings, onPostgres, ROOT, scratchFolder } from "../support/storage.ts";

const PAWLY_SECRET = "the secret of the backed-up console";
const MIGRATIONS = join(ROOT, "prisma", "migrations");
const KINDS = onPostgres ? ["embedded", "server"] : ["embedded"];
const ODD = { text: 'NUL \0, half \ud800, "quotes" \\ \r\n \u2028 退款', amount: 0.1 + 0.2 };

const fresh = async (kind) => ({ ...(await freshSettings(kind === "server")), PAWLY_SECRET });
const newFile = () => join(scratchFolder(), "pawly.backup");
const backUpTo = (settings, path, root = ROOT) =>
  backUp({ config: readConfig(settings), root, path, onProgress() {} });
const restoreTo = (settings, path, root = ROOT) =>
  restore({ config: readConfig(settings), root, path, onProgress() {} });

const TOKEN = "t".repeat(16);
const command = ({ url, apiKey }, one) =>
  apiClient(url, apiKey).ok("POST", "/v1/agent/commands", { agent: AGENT, commands: [one] });

async function inSession(settings, work) {
  const session = await openSession(readConfig(settings));
  return work(session).finally(session.close);
}

async function runCommand(settings, ...parameters) {
  const { exited, output } = startProcess(["dist/server.js", ...parameters], settings);
  return { code: await exited, output: output() };
}

describe.each(KINDS)("a running console on the %s database", (kind) => {
  let settings, running, project, ids, later, checkpoint, acknowledged;
  const file = newFile();
  beforeAll(async () => {
    running = await startTestConsole((settings = await fresh(kind)));
    project = await setUpConsole(running.platform.localUrl);
  });
  afterAll(() => running.stop());

  test("is backed up by the command while it takes calls", async () => {
    await project.publish(AGENT, PAWPRINT);
    const { pawly } = cloudAgent(project);
    const ask = async (order_id) => (await pawly.execute({ ...REFUND, args: { order_id } })).actionId;
    const done = await pawly.execute({ ...REPLY, args: ODD, idempotencyKey: "once" });
    ids = { done: done.actionId, approved: await ask("A"), pending: await ask("B"), running: "act_running" };
    later = { ran: await ask("C"), givenUp: await ask("D") };
    await project.approve(later.givenUp);
    await command(project, {
      op: "claim",
      action_id: later.givenUp,
      revision: 1,
      token: TOKEN,
      lease_ms: 600_000,
    });
    expect(await project.status(later.givenUp)).toBe("running");
    await project.approve(ids.approved, { grant: { condition: 'args.order_id == "A"' } });
    const request = { call: REPLY };
    await command(project, {
      op: "propose",
      action_id: ids.running,
      token: TOKEN,
      request,
      lease_ms: 600_000,
    });
    await pawly.flush();
    checkpoint = saved(
      await download(project, `${project.path}/ledger/checkpoint`).then(
        (text) => JSON.parse(text).checkpoint,
      ),
    );

    const ingest = () => apiClient(project.url, project.apiKey).ok("POST", "/v1/actions:ingest", sent());
    let result;
    await ingest();
    const backingUp = runCommand(settings, "backup", file).then((ended) => (result = ended));
    for (acknowledged = 1; !result && acknowledged < 300; acknowledged++) await ingest();
    await backingUp;
    expect(result).toEqual({ code: 0, output: expect.stringContaining("secret is not in the backup") });
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect(gunzipSync(readFileSync(file)).toString()).not.toContain(PAWLY_SECRET);
    if (kind === "embedded") expect(readdirSync(join(settings.PAWLY_DATA_DIR, "backup"))).toEqual(["lock"]);
  });

  test.each(KINDS)("is restored to the %s database, paused and proven", async (to) => {
    const target = await fresh(to);
    expect(await restoreTo(target, file)).toMatchObject({
      inDoubt: 5,
      grants: 1,
      foreignTables: [],
    });
    const { platform, stop } = await startTestConsole(target);
    onTestFinished(stop);
    const moved = projectClient(platform.localUrl, project.token, project.id, project.apiKey);

    const { public_key } = await project.api.ok("GET", `${project.path}/ledger`);
    const records = await linesAt(moved, "/ledger/export");
    expect(await verify(records, "--key", public_key, "--checkpoint", checkpoint)).toMatchObject({
      exitCode: 0,
    });
    // One moment: each action has its event, and each event its action.
    const [{ actions, events }] = await platform.db
      .sql(`SELECT (SELECT count(*)::int FROM actions) AS actions,
      (SELECT count(DISTINCT action_id)::int FROM ledger_events) AS events`);
    expect([actions, actions > 6 && actions <= acknowledged + 6]).toEqual([events, true]);

    expect((await moved.search("退款")).map(({ action_id }) => action_id)).toEqual([ids.done]);
    const receipts = await Promise.all(Object.values(ids).map(moved.receipt));
    expect(receipts.map(({ status }) => status)).toEqual(["completed", "in_doubt", "in_doubt", "in_doubt"]);
    expect(receipts.map(({ alerts }) => alerts[0]?.code)).toEqual([
      undefined,
      "restored",
      "restored",
      "restored",
    ]);
    expect(receipts.map(({ proof }) => proof.state)).not.toContain("mismatch");
    expect(receipts[0].args).toEqual(ODD);
    expect(await moved.reviews()).toHaveLength(5);
    expect((await moved.api.ok("GET", "/v1/activity")).items.map(({ type }) => type)).toContain(
      "backup_restored",
    );

    // What an SDK's spool still held.
    await command(moved, {
      op: "finish",
      action_id: later.ran,
      token: TOKEN,
      outcome: { status: "completed" },
    });
    const because = { code: "console_unreachable", message: "No reply came." };
    await command(moved, { op: "abandon", action_id: later.givenUp, token: TOKEN, because });
    expect(await Promise.all(Object.values(later).map(moved.status))).toEqual(["in_doubt", "in_doubt"]);

    const { pawly, runs } = cloudAgent(moved);
    expect((await pawly.execute(REPLY)).error.code).toBe("paused");
    await moved.api.ok("PUT", `${moved.path}/pauses`, { paused: false });
    // It may have been approved and run after the backup.
    expect((await moved.decide(ids.pending, { decision: "approve" })).status).toBe(409);
    const again = cloudAgent(moved);
    expect((await again.pawly.resume(ids.approved)).status).toBe("in_doubt");
    expect((await again.pawly.execute({ ...REPLY, args: ODD, idempotencyKey: "once" })).actionId).toBe(
      ids.done,
    );
    expect((await again.pawly.resume(ids.pending)).status).toBe("in_doubt");
    expect([...runs, ...again.runs]).toEqual([]);
  });

  test.runIf(kind === KINDS.at(-1))(
    "a wrong secret, a damaged file and a used database are refused",
    async () => {
      const target = await fresh(kind);
      const bytes = readFileSync(file);
      const text = gunzipSync(bytes).toString();
      const refusals = [
        [bytes.subarray(0, -10), "cut off or was changed"],
        [gzipSync(text.slice(0, text.lastIndexOf("\n", text.length - 2) + 1)), "cut off or was changed"],
        [gzipSync(text.replace('"role":"owner"', '"role":"admin"')), "cut off or was changed"],
        [gzipSync(text.replace('"version":1', '"version":2')), "newer Pawly"],
        [gzipSync(text.replace('"migrations":[', '"migrations":["9999_later",')), "newer Pawly"],
        ["some text", "not a backup"],
      ];
      for (const [content, message] of refusals)
        await expect(restoreTo(target, saved(content))).rejects.toThrow(message);
      const wrong = { PAWLY_SECRET: "not the secret of that console" };
      await expect(restoreTo({ ...target, ...wrong }, file)).rejects.toThrow("PAWLY_SECRET is not the one");
      const tables = "SELECT tablename::text FROM pg_tables WHERE schemaname = 'public'";
      expect(await inSession(target, ({ sql }) => sql(tables))).toEqual([]);
      await expect(restoreTo(settings, file)).rejects.toThrow(kind === "server" ? "not empty" : "is in use");
      await expect(restoreTo({ PAWLY_DATA_DIR: scratchFolder() }, file)).rejects.toThrow(
        "No backup holds it",
      );

      await expect(backUpTo({ ...settings, ...wrong }, file)).rejects.toThrow("not this console's");
      await expect(backUpTo(settings, checkpoint)).rejects.toThrow("is not a backup");
      expect([readFileSync(file).equals(bytes), readdirSync(join(file, ".."))]).toEqual([
        true,
        ["pawly.backup"],
      ]);
    },
  );
});

test("an older backup goes through the later migrations, and tables that come later are covered", async () => {
  const kind = KINDS.at(-1);
  const root = scratchFolder();
  const folder = join(root, "prisma", "migrations");
  cpSync(MIGRATIONS, folder, { recursive: true });
  const add = (name, sql) => {
    mkdirSync(join(folder, name));
    writeFileSync(join(folder, name, "migration.sql"), sql);
  };
  add(
    "0001_with_notes",
    `CREATE TABLE "Notes" (id serial PRIMARY KEY, t text, parent int REFERENCES "Notes"); INSERT INTO "Notes" (t) VALUES ('seed')`,
  );
  const [source, target, file] = [await fresh(kind), await fresh(kind), newFile()];
  await inSession(source, async (session) => {
    await migrate(session, folder, migrationsIn(folder).slice(0, 3));
    await session.script(`INSERT INTO "Notes" (t, parent) VALUES (repeat('é', 600000), 3), ('', 1);
      INSERT INTO organisations (id) VALUES ('org_old'); CREATE TABLE stranger (id int)`);
  });
  await backUpTo(source, file, root);

  add("9000_broken", "SELECT 1 / 0");
  await expect(restoreTo(target, file, root)).rejects.toThrow("division by zero");
  writeFileSync(join(folder, "9000_broken", "migration.sql"), `INSERT INTO "Notes" (t) VALUES ('later')`);
  expect((await restoreTo(target, file, root)).foreignTables).toEqual([]);
  await inSession(target, async ({ sql }) => {
    expect((await sql(`SELECT length(t) AS n FROM "Notes" ORDER BY id`)).map(({ n }) => n)).toEqual([
      4, 600_000, 0, 5,
    ]);
    expect(await sql("SELECT project_id, type FROM ledger_events")).toEqual([
      { project_id: "org_old", type: "backup_restored" },
    ]);
    await expect(sql(`UPDATE "Notes" SET parent = 99`)).rejects.toThrow("foreign key");
  });
});

test("the console keeps its log only for a backup that is alive, and two don't overlap", async () => {
  const dataDir = scratchFolder();
  mkdirSync(join(dataDir, "backup", "copying"), { recursive: true });
  const unlock = lockDataFolder(join(dataDir, "backup"));
  expect(isBeingCopied(dataDir)).toBe(true);
  await expect(withLiveCopy(dataDir, async () => {})).rejects.toThrow("Another backup");
  unlock();
  expect([isBeingCopied(dataDir), readdirSync(join(dataDir, "backup"))]).toEqual([false, ["lock"]]);
});

test("a copy ends even if a vacuum shortens a file under it", async () => {
  const dataDir = scratchFolder();
  for (const name of ["global", "pg_wal"]) mkdirSync(join(dataDir, "database", name), { recursive: true });
  writeFileSync(join(dataDir, "database", "global", "pg_control"), "");
  const tableIn = (...folder) => join(...folder, "database", "table");
  const sizeIn = (...folder) => statSync(tableIn(...folder), { throwIfNoEntry: false })?.size;
  writeFileSync(tableIn(dataDir), "");
  truncateSync(tableIn(dataDir), 2 ** 26);
  let copied;
  const copying = withLiveCopy(dataDir, async (copy) => void (copied = sizeIn(copy)));
  while (!copied && !sizeIn(dataDir, "backup", "copying")) await new Promise(setImmediate);
  truncateSync(tableIn(dataDir), 8_192);
  await copying;
  expect(copied).toBeLessThan(2 ** 26);
});
