import { expect, type Page } from "@playwright/test";
import { startReceiver } from "../../tests/support/receiver.ts";
import { button, section, visit } from "./pages.ts";
import type { Project } from "./project.ts";
import type { Stop } from "./tour.ts";

const OPENAPI = `openapi: 3.1.0
servers: [{ url: "https://shop.invalid" }]
paths: { /orders: { get: { operationId: listOrders }, post: { operationId: addOrder }, head: {} } }`;

export async function tourSkills(page: Page, project: Project, stop: Stop) {
  const receiver = await startReceiver();
  const follow = (name: string | RegExp) =>
    page.getByRole("main").getByRole("link", { name }).first().click();
  const upload = (label: string, name: string, text: string) =>
    page
      .getByLabel(label, { exact: true })
      .setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  const outcome = section(page, "Test").getByRole("status");
  try {
    await project.api("PUT", "/pawprints/shop", {
      source: "id: shop\nboundaries: { auto: [send_webhook, refund_order] }",
    });
    await visit(page, `${project.url}/skills`);
    await follow("Marketplace");
    await page.getByLabel("Search the marketplace").fill("webhook");
    await expect(page.getByRole("list", { name: "Listings" }).getByRole("link")).toHaveCount(1);
    await follow(/^Webhook/);
    await page.getByLabel("Credential").fill(receiver.url);
    await page.getByLabel("Arguments, as JSON").fill('{ "event": "ping" }');
    await button(page, "Send test").click();
    await expect(outcome).toContainText(/Completed.*"event":"ping".*HTTP 200/);
    await expect(outcome).not.toContainText("a-secret-path");
    await stop("marketplace listing");
    await button(page, "Add skill").click();
    await expect(section(page, "Boundaries")).toContainText("shopAuto");

    await visit(page, `${project.url}/skills/new`);
    await page.getByLabel("Name", { exact: true }).fill("refund_order");
    await page.getByLabel("Address", { exact: true }).fill(`http://127.0.0.1:${receiver.port}/{args.order}`);
    await page.getByLabel("Credential", { exact: true }).fill("a-token-for-tests");
    await stop("new skill");
    await button(page, "Add skill").click();
    await follow("Edit");
    await page.getByLabel("Query", { exact: true }).fill("notify=yes");
    await button(page, "Save").click();
    await expect(section(page, "What changed")).toContainText("request.query");
    await page.getByLabel("Arguments, as JSON").fill('{ "order": "A/1" }');
    await button(page, "Send test").click();
    await expect(outcome).toContainText("Completed");
    expect(receiver.requests[1]).toMatchObject({
      url: "/A%2F1?notify=yes",
      headers: { authorization: "Bearer a-token-for-tests" },
    });
    await stop("skill");
    await button(page, "Acknowledge").click();
    await expect(section(page, "What changed")).toBeHidden();

    await visit(page, `${project.url}/skills/import`);
    await upload("Document", "shop.yaml", OPENAPI);
    await button(page, "Read the document").click();
    await page.getByLabel("add_order").uncheck();
    await expect(section(page, "OpenAPI")).toContainText("HEAD requests can't be hosted");
    await upload("Files", "SKILL.md", "---\nname: tone\n---\nBe kind.");
    await button(page, "Import the files").click();
    await stop("import");
    await button(page, "Add 1 skill").click();
    await expect(section(page, "OpenAPI")).toContainText("Added 1 skill");

    await follow("Skills");
    const rows = page.getByRole("list", { name: "Skills" }).getByRole("link");
    await expect(rows).toHaveText([/list_orders/, /refund_order.*1 run/, /send_webhook/, /tone/]);
    await stop("catalog");
    await follow("In no boundary · 2");
    await expect(rows).toHaveCount(2);
    await page.getByLabel("Search skills").fill("orders");
    await expect(rows).toHaveText([/list_orders/]);
  } finally {
    receiver.stop();
  }
}
