import { expect, type Page } from "@playwright/test";
import { button, visit } from "./pages.ts";
import type { Project } from "./project.ts";
import type { Stop } from "./tour.ts";

export async function tourPawprints(page: Page, project: Project, stop: Stop) {
  const at = "/pawprints/test-agent";
  const past = await project.refund(42);
  const { file } = await project.api("GET", at);
  const loosened = file.source.replace("args.amount > 500", "args.amount > 800");
  await project.api("PUT", at, { source: file.source, note: "As in the file" });
  await project.api("PUT", at, { source: loosened, note: "Allow larger credits" });
  await project.api("PUT", `${at}/draft`, {
    source: loosened.replace("charge_card]", "charge_crad]"),
    base_version: 2,
  });

  await project.stranger("night-shift").execute({ capability: "lookup_order" });
  await visit(page, `${project.url}/pawprints`);
  await stop("pawprints");
  await visit(page, `${project.url}/pawprints/night-shift/accept`);
  await stop("new agent");
  await visit(page, project.url + at);
  await expect(button(page, "Publish…")).toBeEnabled();
  await stop("editor");
  await page.getByRole("tab", { name: "Try a call" }).click();
  await page.getByLabel("Start from a receipt").selectOption(past);
  await expect(page.getByRole("group", { name: "This text" })).toBeVisible();
  await stop("try a call");
  await button(page, "Publish…").click();
  await expect(page.getByText("Decisions that change")).toBeVisible();
  await stop("publish dialog");
  await visit(page, `${project.url}${at}/history`);
  await stop("history");
}
