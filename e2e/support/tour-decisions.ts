import { expect, type Page } from "@playwright/test";
import { button, press, requests, section, shownTitle, visit } from "./pages.ts";
import type { Project } from "./project.ts";
import type { Stop } from "./tour.ts";

export async function tourDecisions(page: Page, project: Project, stop: Stop) {
  const dialog = page.getByRole("dialog");
  const close = async () => {
    await press(page, "Escape");
    await expect(dialog).toBeHidden();
  };
  await visit(page, `${project.url}/grants`);
  await stop("no grants");
  const run = { runId: "ticket-88" };
  const credit = await project.ask("credit_invoice", { invoice: "I-7", amount: 120, speed: "instant" }, run);
  await project.api("POST", `/reviews/${credit}/comments`, { text: "The second time this week." });
  const texts = {
    command: "git fetch && git reset --hard origin/main | tee log",
    sql: "update orders set state = 'void' where id in (7, 8);",
    path: "config/app.yaml",
    content: "retries: 3\ntimeout: 30s\n",
    subject: "Your refund",
    body: "Hello,\n\nWe have credited your invoice.",
  };
  await project.ask("send_note", texts, run);
  const refund = await project.refund(42);

  await visit(page, `${project.url}/reviews/${credit}`);
  await stop("request with limits");
  await press(page, "?");
  await stop("shortcuts dialog");
  await close();
  await press(page, "e");
  await dialog.getByLabel("amount").fill("80");
  await stop("edit dialog");
  await close();
  await press(page, "g");
  await stop("grant dialog");
  await button(page, "Approve and allow").click();
  await expect(shownTitle(page)).toHaveText("send_note");
  await stop("texts");

  await button(page, "Pause").click();
  await stop("pause dialog");
  await button(page, "Pause the project").click();
  await expect(button(page, "Resume")).toBeVisible();
  await visit(page, `${project.url}/reviews`);
  await expect(requests(page)).toHaveCount(2);
  await press(page, "Shift+X");
  await stop("paused, with requests selected");
  await press(page, "Shift+R");
  await expect(dialog).toContainText("git fetch");
  await stop("bulk dialog");
  await project.agent.cancel(refund);
  await button(page, "Reject 2 requests").click();
  await expect(dialog).toContainText("could not be decided");
  await stop("bulk report");

  await visit(page, `${project.url}/grants`);
  await expect(section(page, "Standing grants")).toContainText("Active");
  await stop("grants");
  await button(page, "Resume").click();
  await stop("resume dialog");
}
