import { test as base, type BrowserContext } from "@playwright/test";
import { ownConsole, startConsole, type Console, type OwnedConsole } from "./console.ts";
import { signIn } from "./pages.ts";
import { newProject, type Project } from "./project.ts";

export { expect } from "@playwright/test";

interface ForWorker {
  shared: OwnedConsole;
  ownerState: Awaited<ReturnType<BrowserContext["storageState"]>>;
}

/** A browser that isn't signed in. Tests share one console, each in its own project, unless they take `fresh`. */
export const visitorTest = base.extend<{ fresh: Console; project: Project }, ForWorker>({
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
    async ({ browser, shared }, use) => {
      const page = await browser.newPage();
      await page.goto(shared.url);
      await signIn(page);
      const state = await page.context().storageState();
      await page.close();
      await use(state);
    },
    { scope: "worker" },
  ],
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
  // An uncaught error, a failed hydration among them, fails the test.
  context: async ({ context }, use) => {
    const errors: string[] = [];
    context.on("weberror", (thrown) => errors.push(thrown.error().message));
    await use(context);
    base.expect(errors).toEqual([]);
  },
});

/** A browser in which the owner is signed in to the shared console. */
export const test = visitorTest.extend({ storageState: ({ ownerState }, use) => use(ownerState) });
