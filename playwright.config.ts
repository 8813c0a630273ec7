import { defineConfig } from "@playwright/test";
import { installedChromium } from "./e2e/support/chromium.ts";

export default defineConfig({
  testDir: "e2e",
  globalSetup: "./e2e/support/chromium.ts",
  // Each starts a console of its own, with half a gigabyte of embedded database.
  workers: 2,
  timeout: 60_000,
  expect: { timeout: 10_000 },
  forbidOnly: true,
  reporter: "list",
  use: {
    viewport: { width: 1280, height: 800 },
    actionTimeout: 15_000,
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: installedChromium(),
      // A name for the loopback address that browsers don't trust as they do localhost.
      args: ["--host-resolver-rules=MAP pawly.test 127.0.0.1", "--no-proxy-server"],
    },
  },
});
