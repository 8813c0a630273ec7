import { expect, type Page } from "@playwright/test";
import {
  alertIn,
  button,
  copyable,
  requests,
  shownTitle,
  submitSetUp,
  untilDecidable,
  visit,
} from "./pages.ts";
import type { Console } from "./console.ts";
import type { Project } from "./project.ts";

/** Called with each page or dialog on screen. */
export type Stop = (name: string) => Promise<void>;

export async function tourSetUp(page: Page, { url, setUpLink }: Console, stop: Stop) {
  await page.goto(`${url}/setup?token=wrong`);
  await stop("wrong token");
  await page.goto(setUpLink.href);
  await expect(button(page, "Create account")).toBeEnabled();
  await stop("set-up");
  await submitSetUp(page);
  await stop("set-up done");
  await page.context().clearCookies();
  await page.goto(`${url}/sign-in`);
  await expect(button(page, "Sign in")).toBeEnabled();
  await stop("sign-in");
}

export async function tourActions(page: Page, project: Project, stop: Stop) {
  for (const step of ["reviews", "receipts"]) {
    await visit(page, `${project.url}/${step}`);
    await stop(`empty ${step}`);
  }
  const edited = await project.refund(60, { objective: "refund order A-1", runId: "run-7" });
  await project.api("POST", `/reviews/${edited}/decision`, {
    decision: "approve",
    args: { amount: 30 },
    note: "Half is fair",
  });
  await project.agent.resume(edited);
  const doubtful = await project.ask("charge_card", { amount: 12 });
  await project.ask("delete_customer", { customer_id: "58" });
  await project.ask("send_note", {
    to: "someone\u202Emoc.elpmaxe",
    body: `First line 👩‍👩‍👧\n${"unbroken".repeat(30)} password=hunter2hunter2`,
    api_key: "not-a-real-key",
    count: "50",
    options: { retries: 50, tags: ["a", null], nested: { further: { still: { more: { end: true } } } } },
  });
  await project.refund(42, { context: { ticket: "T-2" } });

  await visit(page, `${project.url}/reviews`);
  await stop("queue");
  await requests(page).nth(1).click();
  await untilDecidable(page);
  await stop("odd request");
  await requests(page).last().click();
  await expect(shownTitle(page)).toContainText("Refund 42");
  await untilDecidable(page);
  await stop("request");
  await visit(page, `${project.url}/reviews/${edited}`);
  await stop("decided request");
  await visit(page, `${project.url}/receipts`);
  await expect(page.getByText("Counting…")).toBeHidden();
  await stop("receipts");
  await page.getByLabel("Search receipts").fill("r");
  await stop("search suggestions");
  await visit(page, `${project.url}/receipts?q=status:nope+refund`);
  await expect(alertIn(page)).toBeVisible();
  await stop("bad search");
  await visit(page, `${project.url}/receipts/${edited}`);
  await stop("receipt");
  await button(page, "Erase").click();
  await stop("erase dialog");
  await button(page, "Erase for good").click();
  await expect(page.getByText("content was erased by")).toBeVisible();
  await stop("erased receipt");
  await visit(page, `${project.url}/receipts/${doubtful}`);
  await stop("receipt in doubt");
  await button(page, "It happened").click();
  await stop("settle dialog");
}

export async function tourManagement(page: Page, project: Project, stop: Stop) {
  await visit(page, `${project.url}/keys`);
  await stop("keys");
  for (const name of ["Rotate", "Revoke"]) {
    await button(page, name).click();
    await stop(`${name} dialog`);
    await button(page, "Cancel").click();
  }
  await button(page, "New key").click();
  await page.getByLabel("Name").fill("Production");
  await page.getByLabel("Pin to an agent").fill("test-agent");
  await stop("new key dialog");
  await button(page, "Create key").click();
  await expect(copyable(page, "key")).toBeVisible();
  await stop("new key shown");
  for (const [name, path] of Object.entries({
    connect: `${project.url}/keys/connect`,
    ledger: `${project.url}/ledger`,
    settings: `${project.url}/settings`,
    account: new URL("/account", project.url).href,
    "unknown receipt": `${project.url}/receipts/nope`,
  })) {
    await visit(page, path);
    await stop(name);
  }
  await visit(page, `${project.url}/settings`);
  await page.getByLabel("Days to keep").fill("30");
  await button(page, "Turn on…").click();
  await expect(button(page, "Set retention")).toBeVisible();
  await stop("retention dialog");
  await page.goto(new URL("/nowhere", project.url).href);
  await stop("not found");
}
