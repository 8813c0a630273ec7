import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

export function installedChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  return process.env.PAWLY_CHROMIUM || onPath;
}

/** Playwright fetches its own only where the machine has none, and only once. */
export default function ensureChromium() {
  if (installedChromium()) return;
  const cli = createRequire(import.meta.url).resolve("@playwright/test/cli");
  execFileSync(process.execPath, [cli, "install", "--only-shell", "chromium"], { stdio: "inherit" });
}
