import { setFlagsFromString } from "node:v8";
import { consoleUrl, type Platform } from "@/lib/platform/platform.ts";
import { isSetUp } from "@/lib/setup/set-up.ts";
import { startConsole } from "../console.ts";
import { servePages } from "../pages.ts";
import { showProgress, type Command } from "./command.ts";

async function welcome(platform: Platform): Promise<string> {
  const url = consoleUrl(platform);
  return (await isSetUp(platform))
    ? `Pawly is ready:\n\n  ${url}`
    : `Pawly is ready. Open this link to set it up:\n\n  ${url}/setup?token=${encodeURIComponent(platform.setupToken)}`;
}

/**
 * A console that outlived the npm that started it would keep the port and the data folder. npm can't pass on a
 * SIGKILL, and `npx` passes other signals only to a shell in between.
 */
function endWithNpm(): void {
  if (!/^(['"]?pawly-console['"]?$|exec node scripts\/start)/.test(process.env.npm_lifecycle_script ?? ""))
    return;
  const parent = process.ppid;
  setInterval(() => process.ppid === parent || process.kill(process.pid, "SIGTERM"), 200).unref();
}

export const command: Command = async (config, root) => {
  endWithNpm();
  // On a large machine V8 would let the heap grow to four times what is in use before it collects.
  setFlagsFromString("--heap-growing-percent=100");
  const starting = startConsole({
    config,
    root,
    pages: (platform, server) => servePages(platform, server, process.env.NODE_ENV === "development"),
    onProgress: showProgress,
  });
  // Ctrl+C reaches this process twice under npm, so a second signal must not cut the first one short.
  const signalled = new Promise((resolve) => process.on("SIGINT", resolve).on("SIGTERM", resolve));
  const running = await starting;
  console.log(`\n${await welcome(running.platform)}\n`);
  await signalled;
  await running.stop();
};
