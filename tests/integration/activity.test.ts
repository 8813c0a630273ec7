import { expect, onTestFinished, test } from "vitest";
import { ACTIVITY_PAGE } from "@/lib/teams/activity.ts";
import { issueToken } from "@/lib/access/user-tokens.ts";
import { cloudAgent, REFUND } from "../support/agent.ts";
import { apiClient, OWNER } from "../support/api.ts";
import { olderDatabase, startTestConsole, useConsole } from "../support/console.ts";
import { freshSettings } from "../support/storage.ts";
import { accept, invite, newestActivity, PASSWORD, tokenIn } from "../support/team.ts";

const world = useConsole();

test("every administrative change is listed, with who made it and no secret", async () => {
  const { project } = world;
  const { api } = project;
  await cloudAgent(project).pawly.execute(REFUND);
  const { link, email } = (await invite(project)).body;
  const { user_token } = (await accept(project.url, link)).body;
  const { id } = await apiClient(project.url, user_token).ok("GET", "/v1/account");
  await api.ok("PATCH", `/v1/people/${id}`, { role: "viewer", projects: [project.id] });
  const group = await api.ok("POST", "/v1/groups", { name: "Finance", members: [id] });
  await api.ok("PATCH", `/v1/groups/${group.id}`, { name: "Money" });
  await api.ok("DELETE", `/v1/groups/${group.id}`);
  await api.ok("DELETE", `/v1/invitations/${(await invite(project)).body.id}`);
  await api.ok("DELETE", `/v1/tokens/${(await api.ok("POST", "/v1/tokens", { name: "Script" })).id}`);
  await api.ok("DELETE", `/v1/people/${id}`);

  const items = (await newestActivity(project, 500)).reverse();
  expect(
    items
      .filter((item) => !item.project)
      .map(({ type }) => type)
      .join(" "),
  ).toBe(
    "console_set_up token_created invitation_created member_joined token_created member_role_changed " +
      "member_projects_changed group_created group_members_changed group_renamed group_deleted " +
      "invitation_created invitation_revoked token_created token_revoked member_removed",
  );
  expect(items.filter((item) => item.project?.id === project.id).map(({ type }) => type)).toEqual([
    "project_created",
    "key_created",
  ]);
  expect(items.at(-1)).toMatchObject({ actor: { name: OWNER.email }, data: { person: { id, name: email } } });
  for (const secret of [tokenIn(link), user_token, project.token, project.apiKey, PASSWORD, "scrypt"])
    expect(JSON.stringify(items)).not.toContain(secret);
});

test("the cursor walks every event once, while more arrive", async () => {
  const { api } = world.project;
  const all = await newestActivity(world.project, 500);
  const walked = [];
  for (let query = ""; query !== null;) {
    const { items, next_cursor } = await api.ok("GET", `/v1/activity?limit=3${query}`);
    walked.push(...items);
    query = next_cursor && `&cursor=${next_cursor}`;
    await invite(world.project);
  }
  expect(walked).toEqual(all);
  expect((await api.send("GET", "/v1/activity?cursor=nonsense")).body.error.message).toContain("cursor");
});

test("a page reads none of the actions' events", async () => {
  const { db } = world.platform;
  const { id: organisationId } = await db.prisma.organisation.findFirstOrThrow();
  await db.script(`
    INSERT INTO ledger_events (project_id, seq, action_id, type, source, recorded_at, content_hash)
    SELECT '${world.project.id}', 1000 + n, 'act_' || n, 'proposed', 'console', now(), '' FROM generate_series(1, 20000) n;
    ANALYZE ledger_events`);
  const rows = await db.sql(`EXPLAIN (ANALYZE) ${ACTIVITY_PAGE}`, [
    organisationId,
    "2999-01-01T00:00:00Z",
    "x",
    "0",
    "5",
  ]);
  const scans = rows.map((row) => row["QUERY PLAN"]).filter((line) => line.includes(" on ledger_events"));
  expect(scans).toEqual([expect.stringMatching(/ledger_events_administrative.*actual.* rows=\d{1,2}\b/)]);
});

test("an organisation from before the teams migration gets its ledger", async () => {
  const settings = await freshSettings();
  const old = await olderDatabase(settings, "0003");
  await old.script(`
    INSERT INTO organisations (id) VALUES ('org_old');
    INSERT INTO users (id, email) VALUES ('usr_old', 'old@example.com');
    INSERT INTO memberships (user_id, organisation_id, role) VALUES ('usr_old', 'org_old', 'owner')`);
  await old.close();

  const { platform, stop } = await startTestConsole(settings);
  onTestFinished(stop);
  const api = apiClient(platform.localUrl, (await issueToken(platform.db, "usr_old", "Tests")).user_token);
  await invite({ api });
  expect(await newestActivity({ api }, 10)).toMatchObject([{ type: "invitation_created" }]);
});
