import { join } from "node:path";
import { readConfig, StartupError } from "@/lib/platform/config.ts";
import { logFault } from "@/lib/platform/log.ts";
import { consoleUrl, type Platform } from "@/lib/platform/platform.ts";
import { isSetUp } from "@/lib/setup/set-up.ts";
import { startConsole } from "./console.ts";
import { servePages } from "./pages.ts";

// Whoever read the output may have gone, and reporting that would fail the same way for ever.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

async function welcome(platform: Platform): Promise<string> {
  const url = consoleUrl(platform);
  return (await isSetUp(platform))
    ? `Pawly is ready:\n\n  ${url}`
    : `Pawly is ready. Open this link to set it up:\n\n  ${url}/setup?token=${encodeURIComponent(platform.setupToken)}`;
}

async function main(): Promise<void> {
  const starting = startConsole({
    config: readConfig(process.env),
    root: join(import.meta.dirname, ".."),
    pages: (platform, server) => servePages(platform, server, process.env.NODE_ENV === "development"),
    onProgress: (step) => console.log(`${step}…`),
  });
  // Ctrl+C reaches this process twice under npm, so a second signal must not cut the first one short.
  const signalled = new Promise((resolve) => process.on("SIGINT", resolve).on("SIGTERM", resolve));
  const running = await starting;
  console.log(`\n${await welcome(running.platform)}\n`);
  await signalled;
  await running.stop();
}

try {
  await main();
  process.exit(0);
} catch (error) {
  if (error instanceof StartupError) console.error(`\nPawly can't start. ${error.message}\n`);
  else logFault("Pawly failed", error);
  process.exit(1);
}
