import { expect, type Page } from "@playwright/test";
import { OWNER } from "./console.ts";

export const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });
export const section = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
export const requests = (page: Page) =>
  page.getByRole("list", { name: "Requests", exact: true }).getByRole("link");
export const receipts = (page: Page) => page.getByRole("list", { name: "Receipts" }).getByRole("link");
export const shownTitle = (page: Page) => page.getByRole("article").getByRole("heading").first();
/** Next keeps an alert of its own outside the page, to announce navigations. */
export const alertIn = (page: Page) => page.getByRole("main").getByRole("alert");
export const copyable = (page: Page, name: string) =>
  page.getByRole("group", { name, exact: true }).locator("pre");

/** Opens a page of the console and waits for its scripts, whose first act is to read the queue's counts. */
export async function visit(page: Page, url: string) {
  await Promise.all([page.waitForResponse(/\/queue$/), page.goto(url)]);
}

export async function submitCredentials(page: Page, email: string, password: string) {
  await expect(button(page, "Sign in")).toBeEnabled();
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(password);
  await Promise.all([page.waitForResponse(/callback\/credentials/), button(page, "Sign in").click()]);
}

export async function signIn(page: Page, email = OWNER.email) {
  await Promise.all([page.waitForResponse(/\/queue$/), submitCredentials(page, email, OWNER.password)]);
}

export async function submitSetUp(page: Page) {
  await expect(button(page, "Create account")).toBeEnabled();
  await page.getByLabel("Email").fill(OWNER.email);
  await page.getByLabel("Password").fill(OWNER.password);
  await page.getByLabel("Project name").fill("Shop");
  await button(page, "Create account").click();
  await expect(page.getByRole("heading", { name: "Connect your first agent" })).toBeVisible();
}

export async function press(page: Page, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

/** A request that a decision brought on screen can be decided once it has been there for a moment. */
export async function untilDecidable(page: Page) {
  await expect(button(page, "Approve")).toBeEnabled();
}

export async function search(page: Page, text: string) {
  await page.getByLabel("Search receipts").fill(text);
  await page.keyboard.press("Enter");
}

export async function choose(page: Page, menu: string | RegExp, item: string | RegExp) {
  await button(page, menu).click();
  await page.getByRole("menu").getByText(item, { exact: true }).click();
}

export const MEMBER_PASSWORD = "a member's test password";

/** Sends the form behind an invitation's or a reset's link, and waits for the console's scripts. */
export async function choosePassword(page: Page, submit: string, password = MEMBER_PASSWORD) {
  await expect(button(page, submit)).toBeEnabled();
  await page.getByLabel("Password").fill(password);
  await Promise.all([page.waitForResponse(/\/queue$/), button(page, submit).click()]);
}

export async function join(page: Page, link: string) {
  await page.goto(link);
  await choosePassword(page, "Join");
}
