import { chromium } from "@playwright/test";
import { tsImport } from "tsx/esm/api";

export async function launchBrowser() {
  const { installedChromium } = await tsImport("../e2e/support/chromium.ts", import.meta.url);
  return chromium.launch({ executablePath: installedChromium() });
}

/** Opens a page of the console, by way of the sign-in form. */
export async function signIn(page, url, owner) {
  await page.goto(url);
  await page.getByRole("button", { name: "Sign in", exact: true, disabled: false }).waitFor();
  await page.getByLabel("Email").fill(owner.email);
  await page.getByLabel("Password").fill(owner.password);
  await Promise.all([page.waitForResponse(/\/queue$/), page.keyboard.press("Enter")]);
}
