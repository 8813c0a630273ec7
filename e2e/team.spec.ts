import { execFileSync } from "node:child_process";
import type { Page } from "@playwright/test";
import { expect, test, visitorTest } from "./support/fixtures.ts";
import { inspect } from "./support/inspect.ts";
import { button, choosePassword, copyable, join, MEMBER_PASSWORD, section, visit } from "./support/pages.ts";

test.use({ reducedMotion: "reduce" });

const row = (page: Page, list: string, text: string) =>
  section(page, list).getByRole("listitem").filter({ hasText: text });
const tab = (page: Page, name: string) =>
  page.getByRole("navigation", { name: "Team" }).getByRole("link", { name });

test("someone is invited, joins, loses their project and is removed, all on record", async ({
  browser,
  page,
  project,
  shared,
}) => {
  const [email, stop] = ["invited@example.com", inspect(page)];
  await project.api("PATCH", "", { name: "Returns" });
  await shared.api("POST", "/v1/groups", { name: "returns-desk" });
  await visit(page, `${project.url}/reviews`);
  await page.getByRole("link", { name: "Team" }).click();
  await button(page, "Invite").click();
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Access").selectOption("some");
  await page.getByLabel("Returns", { exact: true }).check();
  await page.getByLabel("returns-desk").check();
  await stop("invite dialog");
  await button(page, "Create invitation").click();
  const link = await copyable(page, "link").innerText();
  await button(page, "Done").click();
  await expect(row(page, "Invitations", email)).toContainText(/Reviewer.*Returns.*returns-desk/);
  await stop("people");

  const theirs = await browser.newPage({ storageState: undefined });
  await join(theirs, link);
  await expect(theirs).toHaveURL(`${project.url}/reviews`);
  await expect(theirs.getByRole("link", { name: "Team" })).toHaveCount(0);
  await theirs.goto(`${shared.url}/team`);
  await expect(theirs.getByRole("heading")).toHaveText("Your role can't open this page");

  await visit(page, `${shared.url}/team`);
  await row(page, "Members", email).getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("Returns", { exact: true }).uncheck();
  await button(page, "Save").click();
  await expect(row(page, "Members", email)).toContainText("No projects");
  await expect(theirs.getByRole("heading")).toHaveText("You are not in any project");

  await row(page, "Members", email).getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("Role").selectOption("admin");
  await button(page, "Save").click();
  await expect(row(page, "Members", email)).toContainText("Admin");
  await visit(theirs, `${project.url}/reviews`);
  await row(page, "Members", email).getByRole("button", { name: "Remove" }).click();
  await button(page, "Remove member").click();
  await expect(theirs).toHaveURL(/\/sign-in/);
  await theirs.goto(link);
  await expect(theirs.getByRole("heading")).toHaveText("This link doesn't work");
  await theirs.close();

  await tab(page, "Activity").click();
  await expect(section(page, "Activity").getByRole("listitem")).toContainText([
    `removed ${email}`,
    `changed ${email} from reviewer to admin`,
    `set the access of ${email} to no projects`,
    `${email} joined as reviewer`,
    `invited ${email} as reviewer, to Returns`,
    "renamed the project “Shop” to “Returns”",
  ]);
  await stop("activity");
});

test("a group is made, changed and deleted, and its name stays text", async ({ page, shared }) => {
  const name = "<b>Finance</b>";
  await visit(page, `${shared.url}/team/groups`);
  await button(page, "New group").click();
  await page.getByLabel("Name").fill(name);
  await button(page, "Create group").click();
  await expect(row(page, "Reviewer groups", name)).toContainText("goes to the admins");
  await inspect(page)("groups");

  await row(page, "Reviewer groups", name).getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("Name").fill("Treasury");
  await page.getByLabel("owner@example.com").and(page.getByRole("checkbox")).check();
  await inspect(page)("group dialog");
  await button(page, "Save").click();
  const renamed = row(page, "Reviewer groups", "Treasury");
  await expect(renamed).toContainText("owner@example.com");
  await renamed.getByRole("button", { name: "Delete" }).click();
  await button(page, "Delete group").click();
  await expect(page.getByText("Treasury")).toHaveCount(0);
});

visitorTest(
  "without mail, the command on the server resets a password, which can then be changed",
  async ({ page, shared }) => {
    const [email, stop] = ["forgetful@example.com", inspect(page)];
    const { link } = await shared.api("POST", "/v1/invitations", { email, role: "viewer", projects: "all" });
    await shared.api("POST", "/v1/join", {
      token: new URL(link).searchParams.get("token"),
      password: "soon forgotten",
    });
    await page.goto(`${shared.url}/forgot-password`);
    await expect(copyable(page, "command")).toContainText("npm run reset-password");

    const env = { PATH: process.env.PATH, PAWLY_DATA_DIR: shared.dataDir, PORT: new URL(shared.url).port };
    const printed = execFileSync(process.execPath, ["scripts/command.mjs", "reset-password", email], {
      env,
      encoding: "utf8",
    });
    await page.goto(/http\S+/.exec(printed)![0]);
    await expect(button(page, "Set password")).toBeEnabled();
    await stop("reset");
    await choosePassword(page, "Set password");

    await visit(page, `${shared.url}/account`);
    await button(page, "Change password").click();
    await page.getByLabel("Current password").fill("soon forgotten");
    await page.getByLabel("New password").fill("a third test password");
    await button(page, "Save password").click();
    await expect(page.getByRole("dialog").getByRole("alert")).toHaveText("The current password is wrong.");
    await stop("change password");
    await page.getByLabel("Current password").fill(MEMBER_PASSWORD);
    await button(page, "Save password").click();
    await expect(page.getByRole("status")).toHaveText("Your password has been changed.");
  },
);
