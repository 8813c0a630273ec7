#!/usr/bin/env node
import { join } from "node:path";
import { isSystemError, readConfig, StartupError } from "@/lib/platform/config.ts";
import { logFault } from "@/lib/platform/log.ts";
import { VERSION } from "@/lib/platform/release.ts";
import type { Command } from "./commands/command.ts";

const USAGE = `Usage: pawly-console [command]

  (no command)             Serve the console
  backup [FILE | FOLDER]   Back up the console, whether or not it is running
  restore FILE             Restore a backup into an empty database
  reset-password EMAIL     Print a link that sets a member's password
  --version, --help

The console listens on PORT (3000), and keeps its data in .pawly in the folder that it is started from.
Every command reads the console's own settings, such as PAWLY_DATA_DIR, DATABASE_URL and PAWLY_SECRET.`;

/** Each is loaded only when asked for, since serving loads Next. */
const COMMANDS = new Map<string | undefined, [does: string, load: () => Promise<{ command: Command }>]>([
  [undefined, ["start", () => import("./commands/serve.ts")]],
  ["backup", ["back up", () => import("./commands/backup.ts")]],
  ["restore", ["restore", () => import("./commands/restore.ts")]],
  ["reset-password", ["make a link", () => import("./commands/reset-password.ts")]],
]);

// Whoever read the output may have gone, and reporting that would fail the same way for ever.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
Object.assign(process.env, { NODE_ENV: process.env.NODE_ENV ?? "production" });

const [name, given, extra] = process.argv.slice(2);
if (name === "--version" || name === "-v") {
  console.log(VERSION);
  process.exit(0);
}
const [does, load] = COMMANDS.get(name) ?? [];
if (!load || given?.startsWith("-") || extra !== undefined) {
  const asked = [name, given].some((word) => word === "--help" || word === "-h");
  console[asked ? "log" : "error"](USAGE);
  process.exit(asked ? 0 : 1);
}

try {
  await (await load()).command(readConfig(process.env), join(import.meta.dirname, ".."), given);
  process.exit(0);
} catch (error) {
  if (error instanceof StartupError || isSystemError(error))
    console.error(`\nPawly can't ${does}. ${error.message}\n`);
  else logFault("Pawly failed", error);
  process.exit(1);
}
