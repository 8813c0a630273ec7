import { once } from "node:events";
import { request } from "node:http";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { reviewersOf } from "@/lib/access/reviewers.ts";
import { scopeOfToken } from "@/lib/access/user-scopes.ts";
import { createToken } from "@/lib/access/user-tokens.ts";
import { RECORD_FIELDS } from "@/lib/proof/records.ts";
import { changeMember } from "@/lib/teams/people.ts";
import { cloudAgent, REFUND } from "../support/agent.ts";
import { addProject, setUpConsole } from "../support/api.ts";
import { startTestConsole, useConsole } from "../support/console.ts";
import { addChannel, LOOPBACK_ALLOWED, outboxAtRest } from "../support/notifications.ts";
import { freshSettings, onPostgres } from "../support/storage.ts";
import {
  browserOf,
  codeOf,
  invite,
  joinedMember,
  member,
  newestActivity,
  openStream,
  trySignIn,
} from "../support/team.ts";

const world = useConsole(() => LOOPBACK_ALLOWED);

describe("roles", () => {
  test("an admin manages those below, and nobody else, themselves included", async () => {
    const [admin, peer, owner, viewer] = await Promise.all(
      ["admin", "admin", "owner", "viewer"].map((role) => member(world, role)),
    );
    const refused = [
      ["PATCH", admin.path, { role: "owner" }],
      ["PATCH", viewer.path, { role: "admin" }],
      ["PATCH", peer.path, { role: "viewer" }],
      ["PATCH", owner.path, { projects: [] }],
      ["DELETE", peer.path],
      ["DELETE", owner.path],
    ];
    for (const request of refused)
      expect(codeOf(await admin.api.send(...request)), `${request}`).toBe("forbidden");
    await admin.api.ok("PATCH", viewer.path, { role: "developer" });
    expect((await viewer.api.send("GET", `${world.project.path}/keys`)).status).toBe(200);
    await owner.api.ok("DELETE", peer.path);
  });

  test("a request that was let in before a demotion or a removal changes nothing after it", async () => {
    const [admin, viewer] = [await member(world, "admin"), await member(world, "viewer")];
    const stale = await scopeOfToken(world.platform, admin.token);
    await world.project.api.ok("PATCH", admin.path, { role: "viewer" });
    await expect(changeMember(stale, { user_id: viewer.id, role: "reviewer" })).rejects.toMatchObject({
      code: "forbidden",
    });
    await world.project.api.ok("DELETE", admin.path);
    await expect(createToken(stale, { name: "Late" })).rejects.toMatchObject({ code: "unauthenticated" });
  });

  test.each([
    ["a removal", "DELETE", undefined, 401],
    ["a demotion", "PATCH", { role: "viewer" }, 403],
    ["the loss of the project", "PATCH", { projects: [] }, 404],
  ])("a request whose body is held back until after %s is refused", async (_name, method, body, status) => {
    const { project, platform } = world;
    const developer = await member(world, "developer");
    // The last read before the body's.
    const entered = vi.spyOn(platform.db.prisma.project, "findFirst");
    onTestFinished(() => entered.mockRestore());
    const held = request(`${platform.localUrl}${project.path}/keys`, {
      method: "POST",
      headers: { authorization: `Bearer ${developer.token}` },
    });
    const answered = once(held, "response");
    held.write("{");
    await expect.poll(() => entered.mock.calls).toHaveLength(1);
    await entered.mock.results[0].value;
    await project.api.ok(method, developer.path, body);
    held.end('"name":"Kept"}');
    const [response] = await answered;
    expect(response.resume().statusCode).toBe(status);
  });

  test("the last owner stays, also when two leave or demote each other at once", async () => {
    const { platform, stop } = await startTestConsole(await freshSettings());
    onTestFinished(stop);
    const project = await setUpConsole(platform.localUrl);
    let last = { api: project.api, path: `/v1/people/${(await project.api.ok("GET", "/v1/account")).id}` };
    expect(codeOf(await last.api.send("DELETE", last.path))).toBe("last_owner");
    expect(codeOf(await last.api.send("PATCH", last.path, { role: "admin" }))).toBe("last_owner");

    for (const [method, body] of [["DELETE"], ["PATCH", { role: "admin" }]]) {
      for (const crosswise of [false, true]) {
        const pair = [last, await member({ platform, project }, "owner")];
        const targets = crosswise ? pair.toReversed() : pair;
        const answers = await Promise.all(pair.map(({ api }, n) => api.send(method, targets[n].path, body)));
        expect(answers.filter(({ status }) => status === 200)).toHaveLength(1);
        expect(await platform.db.prisma.membership.count({ where: { role: "owner" } })).toBe(1);
        last = targets[answers.findIndex(({ status }) => status !== 200)];
      }
    }
  });
});

describe("projects", () => {
  test("one that a person isn't in is missing from the list, the stream, its paths and its reviewers", async () => {
    const { project, platform } = world;
    const other = await addProject(project);
    const reviewer = await member(world, "reviewer");
    await project.api.ok("PATCH", reviewer.path, { projects: [project.id] });
    const listed = async () => (await reviewer.api.ok("GET", "/v1/projects")).items.map(({ id }) => id);
    expect(await listed()).toEqual([project.id]);
    for (const path of ["reviews", "receipts", "keys"])
      expect((await reviewer.api.send("GET", `${other.path}/${path}`)).status).toBe(404);
    expect((await reviewersOf(platform.db, other.id)).people.map(({ id }) => id)).not.toContain(reviewer.id);

    const stream = await openStream(project.url, reviewer.token);
    await cloudAgent(other).pawly.execute(REFUND);
    await cloudAgent(project).pawly.execute(REFUND);
    await expect.poll(() => stream.text.split(project.id).length).toBeGreaterThan(2);
    expect(stream.text).not.toContain(other.id);

    await project.api.ok("PATCH", reviewer.path, { projects: [project.id, other.id] });
    await expect.poll(() => stream.text).toContain(other.id);
    await project.api.ok("PATCH", reviewer.path, { role: "admin", projects: [] });
    expect(await listed()).toEqual(expect.arrayContaining([project.id, other.id]));
  });

  test("a change that changes nothing, or names a missing project, leaves no event", async () => {
    const { project } = world;
    const viewer = await member(world, "viewer");
    await project.api.ok("PATCH", viewer.path, { projects: [project.id] });
    const before = await newestActivity(project);
    await project.api.ok("PATCH", viewer.path, { role: "viewer", projects: [project.id, project.id] });
    const { body } = await project.api.send("PATCH", viewer.path, {
      role: "reviewer",
      projects: ["prj_missing"],
    });
    expect(body.error.message).toContain("prj_missing");
    expect([await newestActivity(project), (await viewer.api.ok("GET", "/v1/account")).role]).toEqual([
      before,
      "viewer",
    ]);
  });
});

test.each([
  ["removal", "DELETE", undefined],
  ["another role", "PATCH", { role: "viewer" }],
  ["the loss of a project", "PATCH", { projects: [] }],
])("%s ends open streams by a signal, on every instance", async (_name, method, body) => {
  const second = onPostgres ? await startTestConsole(world.settings) : undefined;
  const reviewer = await member(world, "reviewer");
  // With the clock stopped, a stream's periodic check never comes.
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now(), shouldAdvanceTime: false });
  onTestFinished(() => (vi.useRealTimers(), second?.stop()));
  const { localUrl } = second?.platform ?? world.platform;
  const stream = await openStream(localUrl, reviewer.token);
  await world.project.api.ok(method, reviewer.path, body);
  await expect(stream.end).resolves.toBeUndefined();
});

test("removal breaks off a download that is under way", async () => {
  const { project, platform } = world;
  const viewer = await member(world, "viewer");
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() });
  onTestFinished(() => void vi.useRealTimers());
  const { sql } = platform.db;
  vi.spyOn(platform.db, "sql").mockImplementation(async (text, parameters) => {
    if (text.includes(RECORD_FIELDS)) {
      await project.api.ok("DELETE", viewer.path);
      vi.advanceTimersByTime(6_000);
    }
    return sql(text, parameters);
  });
  const headers = { authorization: `Bearer ${viewer.token}` };
  const download = fetch(`${platform.localUrl}${project.path}/ledger/export`, { headers });
  await expect(download.then((response) => response.text())).rejects.toThrow("terminated");
});

test("removal ends every way in, keeps the receipts, and hides the way back from the admin", async () => {
  const { project, platform } = world;
  const person = await joinedMember(project);
  const browser = await browserOf(platform, await trySignIn(platform, person.email));
  const { actionId } = await cloudAgent(project).pawly.execute(REFUND);
  await person.api.ok("POST", `${project.path}/reviews/${actionId}/decision`, { decision: "approve" });

  await project.api.ok("DELETE", `/v1/people/${person.id}`);
  expect([await browser.status(), (await person.api.send("GET", "/v1/account")).status]).toEqual([401, 401]);
  expect(await trySignIn(platform, person.email)).toBe("wrong_credentials");
  expect(JSON.stringify(await project.receipt(actionId))).toContain(person.email);
  expect((await invite(project, { email: person.email })).body).toMatchObject({
    email: person.email,
    link: null,
  });
});

test("a project's new name is announced on open streams, by a signal", async () => {
  const { project } = world;
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now(), shouldAdvanceTime: false });
  onTestFinished(() => void vi.useRealTimers());
  const viewer = await member(world, "viewer");
  const stream = await openStream(project.url, viewer.token);
  await project.api.ok("PATCH", project.path, { name: "Renamed" });
  await expect.poll(() => stream.text).toContain(`{"renamed":"${project.id}"}`);
});

test("removal revokes their standing grants, which would otherwise come back with them", async () => {
  const { project } = world;
  const reviewer = await member(world, "reviewer");
  const { pawly } = cloudAgent(project, { pawprint: "id: a\nboundaries: { ask_first: [issue_refund] }" });
  for (const [{ api }, amount] of [
    [reviewer, 1],
    [project, 2],
  ]) {
    const { actionId } = await pawly.execute({ ...REFUND, args: { amount } });
    const grant = { condition: `args.amount == ${amount}` };
    await api.ok("POST", `${project.path}/reviews/${actionId}/decision`, { decision: "approve", grant });
  }
  await project.api.ok("DELETE", reviewer.path);
  const { items } = await project.api.ok("GET", `${project.path}/grants`);
  expect(items.map(({ status }) => status)).toEqual(["active", "revoked"]);
  expect((await newestActivity(project, 2)).map(({ type }) => type).sort()).toEqual([
    "grant_revoked",
    "member_removed",
  ]);
});

test.each([
  ["removal", "DELETE", undefined],
  ["a role that can't make them", "PATCH", { role: "reviewer" }],
  ["the loss of the project", "PATCH", { projects: [] }],
])("%s ends the keys that they issued and the channels whose address they chose", async (_, method, body) => {
  const { project } = world;
  const developer = await member(world, "developer");
  const issue = (name) => developer.api.ok("POST", `${project.path}/keys`, { name });
  const [kept, handedOver] = [await issue("Kept"), await issue("Handed over")];
  const rotation = `${project.path}/keys/${handedOver.id}/rotate`;
  const rotated = await project.api.ok("POST", rotation, { overlap_seconds: 0 });
  const theirs = await addChannel({ ...project, api: developer.api }, "webhook");
  const [redirected, renamed] = [await addChannel(project, "webhook"), await addChannel(project, "webhook")];
  await developer.api.ok("PATCH", redirected.path, { url: theirs.receiver.url });
  await developer.api.ok("PATCH", renamed.path, { name: "Renamed" });
  const narrowed = await project.api.ok("PATCH", developer.path, { projects: [project.id] });

  await project.api.ok(method, developer.path, body);
  const ask = ({ api_key }) => cloudAgent({ ...project, apiKey: api_key }).pawly.execute(REFUND);
  expect((await ask(kept)).error.code).toBe("key_revoked");
  expect((await ask(rotated)).status).toBe("needs_review");
  await outboxAtRest(world.platform, project);
  expect([theirs, redirected, renamed].map(({ receiver }) => receiver.requests.length)).toEqual([0, 0, 1]);
  expect(narrowed.keys).toEqual([{ id: kept.id, name: "Kept", project_id: project.id }]);
});
