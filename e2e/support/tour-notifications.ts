import { expect, type Page } from "@playwright/test";
import { Webhook } from "standardwebhooks";
import { startReceiver } from "../../tests/support/receiver.ts";
import { button, choose, copyable, section, visit } from "./pages.ts";
import type { Project } from "./project.ts";
import type { Stop } from "./tour.ts";

export async function tourNotifications(page: Page, project: Project, stop: Stop) {
  const receiver = await startReceiver();
  const webhook = section(page, "Webhooks").getByRole("listitem");
  const log = section(page, "Deliveries").getByRole("listitem");
  const press = (name: string, within = webhook) => within.getByRole("button", { name, exact: true }).click();
  const addWebhook = async (address: string) => {
    await page.getByLabel("Address").fill(address);
    await button(page, "Add").click();
  };
  try {
    await visit(page, `${project.url}/notifications`);
    await stop("no channels");
    await button(page, "Add webhook").click();
    await page.getByLabel("Name").fill("Support app");
    await page.getByLabel("review.escalated").uncheck();
    await addWebhook("ftp://app.example");
    await expect(page.getByRole("dialog").getByRole("alert")).toContainText("starts with https://");
    await stop("new webhook dialog");
    await addWebhook(receiver.url);
    const secret = (await copyable(page, "signing secret").textContent())!;
    await button(page, "Done").click();
    await expect(webhook).toContainText("Support appOnreview.requestedaction.decidedaction.finished");

    await press("Send a test");
    await expect(webhook.getByRole("status")).toContainText("The receiver answered 200");
    expect(new Webhook(secret).verify(receiver.requests[0].body, receiver.requests[0].headers)).toMatchObject(
      { type: "test" },
    );
    receiver.answerWith(503, "", { "retry-after": "600" });
    await press("Send a test");
    await expect(webhook.getByRole("alert")).toContainText("503 Service Unavailable");
    await project.refund(42);
    await expect(log.first()).toContainText(/Review requestedWaiting.*Next attempt in 10 min/);

    await button(page, "Add Slack").click();
    await page.getByLabel("Name").fill("#approvals");
    await addWebhook(receiver.url);
    await expect(section(page, "People")).toContainText("#approvalsOn");
    await stop("channels and deliveries");

    receiver.answerWith(200);
    await press("Send", log.first());
    await expect(log.first()).toContainText(/Delivered.*2 attempts/);
    await page.getByLabel("Status").selectOption("Failed");
    await expect(log).toHaveText([/TestFailed/]);
    await expect(page).toHaveURL(/status=failed/);

    await choose(page, "More for Support app", "Edit");
    await page.getByLabel("Name").fill("Shop app");
    await page.getByLabel("Also for automatic calls").check();
    await button(page, "Save").click();
    await expect(webhook).toContainText(
      "Shop appOnreview.requestedaction.decidedaction.finished (all actions)",
    );
    await choose(page, "More for Shop app", "Rotate the secret");
    await button(page, "Rotate secret").click();
    await expect(copyable(page, "signing secret")).toContainText("whsec_");
    await button(page, "Done").click();
    await press("Turn off");
    await expect(webhook).toContainText("Shop appOff");
    await choose(page, "More for Shop app", "Delete");
    await button(page, "Delete channel").click();
    await expect(section(page, "Webhooks")).toContainText("None yet");
  } finally {
    receiver.stop();
  }
}
