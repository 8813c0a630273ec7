// Every later version must open what an earlier one stored. See "Stored data" in docs/contributing.md.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Webhook } from "standardwebhooks";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { publicScope } from "@/lib/access/user-scopes.ts";
import { readContents, readPieces } from "@/lib/backup/file.ts";
import { loadRows } from "@/lib/backup/load-rows.ts";
import { restore } from "@/lib/backup/restore.ts";
import { openSession } from "@/lib/backup/session.ts";
import { migrate } from "@/lib/db/migrate.ts";
import { madeBy, migrationsFolder } from "@/lib/db/migration-files.ts";
import { urlOf } from "@/lib/notifications/channels/credentials.ts";
import { readConfig } from "@/lib/platform/config.ts";
import { openCredential } from "@/lib/skills/hosted/credential.ts";
import { signInWithSso } from "@/lib/teams/single-sign-on.ts";
import { cloudAgent } from "../support/agent.ts";
import { apiClient, projectClient } from "../support/api.ts";
import { startTestConsole } from "../support/console.ts";
import { linesAt, saved, verify } from "../support/ledger.ts";
import { startReceiver } from "../support/receiver.ts";
import { freshSettings, ROOT } from "../support/storage.ts";
import { trySignIn } from "../support/team.ts";

const FOLDER = join(ROOT, "tests", "stored");

describe.each(readdirSync(FOLDER).filter((name) => name.endsWith(".backup")))("the fixture %s", (file) => {
  const known = JSON.parse(readFileSync(join(FOLDER, file.replace(/backup$/, "json")), "utf8"));
  const { ids } = known;
  const path = join(FOLDER, file);
  let running, project, receiver;
  const idsFound = async (q) => (await project.search(q)).map(({ action_id }) => action_id).sort();

  beforeAll(async () => {
    receiver = await startReceiver();
    // The addresses in the fixture are not allowed, so nothing is sent to whoever has their port now.
    const own = { PAWLY_SECRET: known.secret, PAWLY_ALLOWED_HOSTS: `127.0.0.1:${receiver.port}` };
    const settings = { ...(await freshSettings()), ...own };
    // As that version left its database. The console's start upgrades it.
    const session = await openSession(readConfig(settings));
    const { migrations } = await readContents(path, known.secret, "the fixture");
    const folder = migrationsFolder(ROOT);
    await migrate(session, folder, migrations);
    const tables = madeBy(folder, migrations, "TABLE");
    expect(await loadRows(session, tables, readPieces(path, known.secret)).finally(session.close)).toEqual(
      [],
    );
    running = await startTestConsole(settings);
    const { token, id, apiKey } = known.project;
    project = projectClient(running.platform.localUrl, token, id, apiKey);
  });
  afterAll(async () => {
    await running?.stop();
    receiver.stop();
  });

  test("the API still answers all that it did", async () => {
    for (const [asked, answer] of Object.entries(known.answers))
      expect(await project.api.ok("GET", asked), asked).toMatchObject(answer);
    // The API lists only the last week's.
    expect(await running.platform.db.prisma.grant.findMany()).toMatchObject([
      { actionId: ids.approved, definition: expect.stringContaining("args.amount == 11") },
    ]);
    expect((await project.api.ok("GET", `${project.path}/pauses`)).items.map(({ agent }) => agent)).toContain(
      "paused-agent",
    );
  });

  test("people sign in with their passwords and tokens, and have their roles", async () => {
    for (const { email, password, role, token = project.token } of known.people) {
      expect(await trySignIn(running.platform, email, password)).toHaveProperty("sessionId");
      expect(await apiClient(project.url, token).ok("GET", "/v1/account")).toMatchObject({ email, role });
    }
    const sso = { claims: known.identity, userAgent: "Tests" };
    expect(await signInWithSso(publicScope(running.platform, "192.0.2.1"), sso)).toHaveProperty("sessionId");
  });

  test("a key works, for its own agent if it is pinned, unless it was revoked", async () => {
    const ask = async (key, agent) => {
      const body = { agent, commands: [{ op: "read", action_id: ids.completed }] };
      return (await apiClient(project.url, key).send("POST", "/v1/agent/commands", body)).status;
    };
    const { pinned, revoked } = known.keys;
    expect([
      await ask(pinned, known.agent),
      await ask(pinned, "other"),
      await ask(revoked, known.agent),
    ]).toEqual([200, 403, 401]);
  });

  test("an agent that was known may still ask, and a new one may not", async () => {
    const watch = async (agent) =>
      (await apiClient(project.url, project.apiKey).send("POST", "/v1/agent/watch", { agent, actions: {} }))
        .status;
    // Before 0014, nobody accepted agents, and those with a receipt count as accepted.
    const [imported] = await project.search("source:import");
    const accepted = file === "0013.backup" ? imported.agent : "accepted-agent";
    expect(accepted).not.toBe(known.agent);
    expect([await watch(accepted), await watch("never-seen")]).toEqual([200, 403]);
  });

  test("sealed secrets open", async () => {
    const { platform } = running;
    const { slack, skill, webhook } = known;
    const { notificationChannel, skill: skills } = platform.db.prisma;
    expect(urlOf(platform, await notificationChannel.findUnique({ where: { id: slack.id } }))).toBe(
      slack.url,
    );
    const { definition } = await project.api.ok("GET", `${project.path}/skills/${skill.id}`);
    expect(openCredential(platform, await skills.findUnique({ where: { id: skill.id } }), definition)).toBe(
      skill.credential,
    );

    await project.api.ok("PATCH", `${project.path}/channels/${webhook.id}`, { url: receiver.url });
    await project.api.ok("POST", `${project.path}/channels/${webhook.id}/test`);
    const { body, headers } = receiver.requests.at(-1);
    expect(new Webhook(webhook.signing_secret).verify(body, headers)).toHaveProperty("type");
  });

  test("receipts are searched, and what was erased is not", async () => {
    expect(await idsFound("")).toEqual(known.receipts.toSorted());
    expect(await idsFound("cracked 退款")).toEqual([ids.completed]);
    expect(await idsFound("source:import")).toHaveLength(1);
    expect(await idsFound("forgettable")).toEqual([]);
  });

  test("open requests are approved and run once, and idempotency keys and limits remember", async () => {
    const ran = [];
    const note = (args) => void ran.push(args);
    const { pawly } = cloudAgent(project, {
      pawprint: known.pawprint,
      skills: { refund: note, reply: note, fail: () => {} },
    });
    await project.approve(ids.pending);
    for (const id of [ids.pending, ids.pending, ids.approved])
      expect((await pawly.resume(id)).status).toBe("completed");
    expect((await pawly.execute(known.once)).actionId).toBe(ids.completed);
    expect((await pawly.execute({ capability: "reply", args: { words: 20 } })).error.code).toBe(
      "limit_exceeded",
    );
    // Since 0015 the fixture has a limit of one try, which the failure of that time gave back.
    expect((await pawly.execute({ capability: "fail" })).status).toBe("completed");
    expect(ran).toEqual([{ amount: 10 }, { amount: 11 }]);
  });

  test("the ledger, with what came since, verifies against the key and the checkpoint of that time", async () => {
    const { public_key, checkpoint } = known.ledger;
    const records = await linesAt(project, "/ledger/export");
    expect(await verify(records, "--key", public_key, "--checkpoint", saved(checkpoint))).toMatchObject({
      exitCode: 0,
    });
  });

  test("it is also restored as a backup", async () => {
    const config = readConfig({ ...(await freshSettings()), PAWLY_SECRET: known.secret });
    expect(await restore({ config, root: ROOT, path, onProgress() {} })).toMatchObject({ inDoubt: 3 });
  });
});
