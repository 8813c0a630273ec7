import { test as base, type Browser, type BrowserContext, type Page } from "@playwright/test";
import { OWNER, ownConsole, startConsole, type Console, type OwnedConsole } from "./console.ts";
import { signIn } from "./pages.ts";
import { newProject, type Project } from "./project.ts";

export { expect } from "@playwright/test";

type SignedIn = Awaited<ReturnType<BrowserContext["storageState"]>>;

export const COLLEAGUE = "reviewer@example.com";

async function signedIn(browser: Browser, url: string, email?: string) {
  const page = await browser.newPage({ storageState: undefined });
  await page.goto(url);
  await signIn(page, email);
  const state = await page.context().storageState();
  await page.close();
  return state;
}

interface ForWorker {
  shared: OwnedConsole;
  ownerState: SignedIn;
  colleagueState: SignedIn;
}

/** A browser that isn't signed in. Tests share one console, each in its own project, unless they take `fresh`. */
export const visitorTest = base.extend<{ fresh: Console; project: Project; colleague: Page }, ForWorker>({
  shared: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const running = await startConsole();
      await use(await ownConsole(running));
      await running.dispose();
    },
    { scope: "worker" },
  ],
  ownerState: [
    async ({ browser, shared }, use) => use(await signedIn(browser, shared.url)),
    { scope: "worker" },
  ],
  colleagueState: [
    async ({ browser, shared }, use) => {
      const { link } = await shared.api("POST", "/v1/invitations", {
        email: COLLEAGUE,
        role: "reviewer",
        projects: "all",
      });
      const token = new URL(link).searchParams.get("token");
      await shared.api("POST", "/v1/join", { token, password: OWNER.password });
      await use(await signedIn(browser, shared.url, COLLEAGUE));
    },
    { scope: "worker" },
  ],
  /** A second reviewer, in a browser of their own. */
  colleague: async ({ browser, colleagueState }, use) => {
    const page = await browser.newPage({ storageState: colleagueState });
    await use(page);
    await page.close();
  },
  // eslint-disable-next-line no-empty-pattern -- As above.
  fresh: async ({}, use) => {
    const running = await startConsole();
    await use(running);
    await running.dispose();
  },
  project: async ({ shared }, use) => {
    const project = await newProject(shared);
    await use(project);
    await project.dispose();
  },
  // An uncaught error, a failed hydration among them, fails the test. So does breaking the content security policy.
  context: async ({ context }, use) => {
    const errors: string[] = [];
    context.on("weberror", (thrown) => errors.push(thrown.error().message));
    context.on(
      "console",
      (line) => line.text().includes("Content Security Policy") && errors.push(line.text()),
    );
    await use(context);
    base.expect(errors).toEqual([]);
  },
});

/** A browser in which the owner is signed in to the shared console. */
export const test = visitorTest.extend({ storageState: ({ ownerState }, use) => use(ownerState) });
