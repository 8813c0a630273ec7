import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { expect, test } from "./support/fixtures.ts";
import { alertIn, button, choose, section, visit } from "./support/pages.ts";

const AT = "/pawprints/test-agent";
const SOURCE = `id: test-agent\r
# Keep this note.\r
boundaries:\r
  auto: [lookup_order]   # and this one\r
  ask_first:\r
    - issue_refund\r
    - { capability: lookup_order, when: has(args.all) }\r
`;

const editor = (page: Page) => page.getByRole("textbox", { name: "Pawprint text" });
const untilSaved = (page: Page) => expect(page.getByText("Draft saved")).toBeVisible();

async function type(page: Page, where: "Home" | "End", text: string) {
  await editor(page).press(`ControlOrMeta+${where}`);
  await page.keyboard.insertText(text);
}

async function publish(page: Page, note: string) {
  await button(page, "Publish…").click();
  await page.getByLabel("Note", { exact: true }).fill(note);
  await button(page, "Publish").click();
  await expect(page.getByText("No changes")).toBeVisible();
}

test("a Pawprint is changed on the board and in the text, tried, published and rolled back", async ({
  page,
  project,
}) => {
  await project.api("PUT", AT, { source: SOURCE });
  const past = await project.refund(42);
  await visit(page, project.url + AT);

  await button(page, "Move issue_refund to Auto").press("Enter");
  const card = section(page, "Auto").locator("[data-name=issue_refund]");
  await expect(card).toBeFocused();
  await expect(card).toContainText("In the agent's file, issue_refund needs review.");
  await untilSaved(page);
  const moved = SOURCE.replace("[lookup_order]", "[lookup_order, issue_refund]").replace(
    "    - issue_refund\r\n",
    "",
  );
  expect((await project.api("GET", AT)).draft.source).toBe(moved);

  await type(page, "End", "  nevr: []");
  await expect(section(page, "Problems")).toContainText('Did you mean "never"?');
  await expect(button(page, "Publish…")).toBeDisabled();
  await page.keyboard.press("ControlOrMeta+z");
  await page.keyboard.type("  never: [{ capability: credit_invoice, when: args.am");
  await page.getByRole("option", { name: "args.amount" }).click();
  await page.keyboard.type(" > 9 }]");

  await page.getByRole("tab", { name: "Try a call" }).click();
  await page.getByLabel("Capability", { exact: true }).fill("credit_invoice");
  await page.getByLabel("Arguments").fill('{ "amount": 10 }');
  await expect(page.getByRole("group", { name: "This text" })).toContainText(/Never.*line 7/);
  await page.getByLabel("Start from a receipt").selectOption(past);
  await expect(page.getByRole("group", { name: "This text" })).toContainText(/Auto.*line 4/);
  await expect(page.getByRole("group", { name: "With the agent's file" })).toContainText("Ask first");

  await publish(page, "Cap credits");
  await page.getByRole("link", { name: "Version 2 is published" }).click();
  await expect(page.locator(".cm-changedLine").last()).toContainText("args.amount > 9");
  await page.getByRole("navigation", { name: "Versions" }).getByText("Version 1").click();
  await button(page, "Roll back to 1").click();
  await button(page, "Roll back").click();
  await expect(page.getByText("Rolled back to version 1")).toBeVisible();
  expect((await project.api("GET", AT)).published.source).toBe(SOURCE);

  await visit(page, `${project.url}/receipts/${past}`);
  await page.getByRole("link", { name: "Published Pawprint, line 6" }).click();
  await expect(page).toHaveURL(/versions\/1\?line=6$/);
  await expect(page.locator(".cm-activeLine")).toContainText("- issue_refund");
});

test("no text is lost to a failed save, a closed tab, a second tab or another's version", async ({
  page,
  context,
  project,
}) => {
  await project.api("PUT", AT, { source: SOURCE });
  const closing = await context.newPage();
  await closing.route("**/draft", (route) => route.abort());
  await Promise.all([visit(closing, project.url + AT), visit(page, project.url + AT)]);
  await type(closing, "Home", "# from a closed tab\n");
  await expect(alertIn(closing)).toContainText("The draft is not saved.");
  await closing.close();

  await type(page, "End", "default: never\n");
  await untilSaved(page);
  const second = await context.newPage();
  await visit(second, project.url + AT);
  await expect
    .poll(async () => (await project.api("GET", AT)).draft.source)
    .toMatch(/closed tab[^]*default: never/);
  await second.close();

  await type(page, "End", "# from the first tab\n");
  await expect(editor(page)).toContainText("# from a closed tab");
  await project.api("PUT", AT, { source: SOURCE.replace("[lookup_order]", "[theirs]") });
  await expect(button(page, "Publish…")).toBeDisabled();
  await button(page, "Merge it into my draft").click();
  await expect(section(page, "Auto")).toContainText("theirs");
  await publish(page, "All of it");
  expect((await project.api("GET", AT)).published.source).toBe(
    `# from a closed tab\r\n${SOURCE.replace("[lookup_order]", "[theirs]")}default: never\r\n# from the first tab\r\n`,
  );
});

test("a Pawprint starts from a template or a file, under any id, and is downloaded", async ({
  page,
  project,
}) => {
  await visit(page, `${project.url}/pawprints`);
  await button(page, "New Pawprint").click();
  await page.getByLabel("A file").check();
  const buffer = Buffer.from('\uFEFFid: "ops/é 100%"\ncapabilities: [reboot]\n');
  await page
    .getByLabel("File", { exact: true })
    .setInputFiles({ name: "ops.yaml", mimeType: "text/yaml", buffer });
  await button(page, "Open the editor").click();
  await expect(page.getByRole("heading", { name: "ops/é 100%" })).toBeVisible();
  await section(page, "Ask first").locator("[data-name=reboot]").dragTo(section(page, "Never"));
  await expect(section(page, "Never")).toContainText("reboot");

  await choose(page, "More", "Use the operations template");
  await button(page, "Replace").click();
  await expect(section(page, "Auto")).toContainText("get_service_status");
  const [download] = await Promise.all([page.waitForEvent("download"), choose(page, "More", "Download")]);
  expect(readFileSync(await download.path(), "utf8")).toMatch(/^id: "ops\/é 100%"[^]*restarts-per-service/);

  await choose(page, "More", "Discard the draft");
  await button(page, "Discard").click();
  await expect(page.getByText("No changes")).toBeVisible();
  expect((await project.api("GET", "/pawprints")).items).toEqual([]);
});
