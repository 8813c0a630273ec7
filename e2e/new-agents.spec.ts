import { expect, test } from "./support/fixtures.ts";
import { button, visit } from "./support/pages.ts";

const LOOKUP = { capability: "lookup_order" };

test("a new agent is accepted at the link in its refusal", async ({ page, colleague, project }) => {
  await project.api("PUT", "/pawprints/test-agent", { source: "id: test-agent" });
  await visit(page, `${project.url}/pawprints`);
  const [stranger, typo] = [project.stranger("night shift/2"), project.stranger("typo")];
  const link = /http\S+$/.exec((await stranger.execute(LOOKUP)).error!.message)![0];
  await typo.execute(LOOKUP);

  const waiting = page.getByRole("region", { name: "New agents" }).getByRole("listitem");
  await expect(waiting).toHaveText([/^typo/, /^night shift\/2Refused.*“Test agent”/]);
  await waiting.first().getByRole("button", { name: "Dismiss" }).click();
  await expect(waiting).toHaveCount(1);

  await visit(colleague, link);
  await expect(colleague.getByText("Ask a developer")).toBeVisible();
  await expect(button(colleague, "Accept agent")).toHaveCount(0);

  await visit(page, link);
  expect((await stranger.execute(LOOKUP)).status).toBe("blocked");
  await button(page, "Accept agent").click();
  await expect(page.getByText("This agent is accepted")).toBeVisible();
  expect((await stranger.execute(LOOKUP)).status).toBe("completed");
});

test("a new key is pinned unless its maker says otherwise", async ({ page, project }) => {
  const create = async (name: string, before = async () => {}) => {
    await visit(page, `${project.url}/keys`);
    await button(page, "New key").click();
    await page.getByLabel("Name").fill(name);
    await before();
    await button(page, "Create key").click();
  };
  await create("Nameless agent");
  await expect(page.getByLabel("Pin to an agent")).toBeFocused();

  await project.agent.execute(LOOKUP);
  await create("Default");
  await button(page, "Done").click();
  await create("Shared", () => page.getByLabel("Let any agent use this key").check());
  await button(page, "Done").click();
  expect((await project.api("GET", "/keys")).items).toMatchObject([
    { name: "Shared", agent: null },
    { name: "Default", agent: "test-agent" },
    { name: "Test agent" },
  ]);
});
