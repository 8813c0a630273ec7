import { describe, expect, test } from "vitest";
import { addProject, apiClient, OWNER } from "../support/api.ts";
import { dumpDatabase, useConsole } from "../support/console.ts";
import {
  accept,
  codeOf,
  invite,
  member,
  newEmail,
  newestActivity,
  PASSWORD,
  tokenIn,
  trySignIn,
} from "../support/team.ts";

const world = useConsole();

const preview = (link) =>
  apiClient(world.project.url).send("POST", "/v1/join/preview", { token: tokenIn(link) });

test("an invitation gives its role, projects and groups, and is stored only as a hash", async () => {
  const { project, platform } = world;
  const [kept, deleted] = [
    await project.api.ok("POST", "/v1/groups", { name: "Kept" }),
    await project.api.ok("POST", "/v1/groups", { name: "Deleted" }),
  ];
  const fields = {
    email: " New@Example.com ",
    role: "developer",
    projects: [project.id],
    groups: [kept.id, deleted.id],
  };
  const { link, mail } = (await invite(project, fields)).body;
  expect([link.startsWith(`${project.url}/join?token=`), mail]).toEqual([true, "not_set_up"]);
  await project.api.ok("DELETE", `/v1/groups/${deleted.id}`);

  const before = await dumpDatabase(platform);
  expect(before + JSON.stringify(await project.api.ok("GET", "/v1/invitations"))).not.toContain(
    tokenIn(link),
  );
  expect((await preview(link)).body).toEqual({
    email: "new@example.com",
    role: "developer",
    invited_by: OWNER.email,
  });
  expect(await platform.db.prisma.user.count({ where: { email: "new@example.com" } })).toBe(0);

  expect((await accept(project.url, link, "short")).body.error.message).toContain("password");
  expect((await accept(project.url, link)).status).toBe(200);
  expect((await project.api.ok("GET", "/v1/people")).items).toContainEqual(
    expect.objectContaining({
      email: "new@example.com",
      role: "developer",
      projects: [project.id],
      groups: [kept.id],
    }),
  );
  expect(await trySignIn(platform, "new@example.com")).toHaveProperty("sessionId");
  expect(await dumpDatabase(platform)).not.toContain(PASSWORD);
});

describe("a link", () => {
  test("works once, even side by side", async () => {
    const { link } = (await invite(world.project)).body;
    const answers = await Promise.all([1, 2, 3].map(() => accept(world.project.url, link)));
    expect(answers.map(codeOf).sort()).toEqual([200, "link_not_valid", "link_not_valid"]);
  });

  test("ends when it is revoked, replaced or expired", async () => {
    const { project, platform } = world;
    const [revoked, replaced, expired] = (await Promise.all([1, 2, 3].map(() => invite(project)))).map(
      ({ body }) => body,
    );
    await project.api.ok("DELETE", `/v1/invitations/${revoked.id}`);
    const replacement = (await invite(project, { email: replaced.email })).body;
    await platform.db.prisma.invitation.update({
      where: { id: expired.id },
      data: { expiresAt: new Date(0) },
    });
    for (const { link } of [revoked, replaced, expired, { link: "?token=guess" }])
      expect(codeOf(await accept(project.url, link))).toBe("link_not_valid");
    expect((await preview(replacement.link)).status).toBe(200);
    const { items } = await project.api.ok("GET", "/v1/invitations");
    expect(items.find(({ id }) => id === expired.id).expired).toBe(true);
  });

  test("ends with its inviter's right to give it, and doesn't come back with that right", async () => {
    const { project } = world;
    const inviter = await member(world, "owner");
    const forAdmin = (await invite(inviter, { role: "admin" })).body;
    const forViewer = (await invite(inviter, { role: "viewer" })).body;
    await project.api.ok("PATCH", inviter.path, { role: "admin" });
    expect((await newestActivity(project))[0].data).toMatchObject({
      email: forAdmin.email,
      reason: "inviter_demoted",
    });
    await project.api.ok("PATCH", inviter.path, { role: "owner" });
    expect([(await preview(forAdmin.link)).status, (await preview(forViewer.link)).status]).toEqual([
      410, 200,
    ]);
    await project.api.ok("DELETE", inviter.path);
    expect((await preview(forViewer.link)).status).toBe(410);
  });
});

test("an admin can't give, replace or revoke an invitation for an admin or an owner", async () => {
  const admin = await member(world, "admin");
  const { id, email, link } = (await invite(world.project, { role: "admin" })).body;
  const answers = [
    await invite(admin, { role: "admin" }),
    await invite(admin, { role: "owner" }),
    await invite(admin, { email, role: "viewer" }),
    await admin.api.send("DELETE", `/v1/invitations/${id}`),
  ];
  expect(answers.map(codeOf)).toEqual(answers.map(() => "forbidden"));
  expect((await preview(link)).status).toBe(200);
});

test("bad input is named, and leaves the earlier invitation in place", async () => {
  const { project } = world;
  const email = newEmail();
  const { link } = (await invite(project, { email, projects: [(await addProject(project)).id] })).body;
  for (const wrong of [
    { email: "nobody" },
    { role: "root" },
    { projects: undefined },
    { projects: ["prj_missing"] },
    { groups: ["grp_missing"] },
    { expires_in_days: 31 },
  ]) {
    expect((await invite(project, { email, ...wrong })).body.error.message).toContain(Object.keys(wrong)[0]);
  }
  expect(codeOf(await invite(project, { email: OWNER.email }))).toBe("already_member");
  expect((await preview(link)).status).toBe(200);
});
