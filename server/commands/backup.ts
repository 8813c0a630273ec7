import { statSync } from "node:fs";
import { join } from "node:path";
import { backUp } from "@/lib/backup/back-up.ts";
import { secretPlace } from "@/lib/db/data-folder.ts";
import { showProgress, typedPath, type Command } from "./command.ts";

export const command: Command = async (config, root, given = ".") => {
  const typed = typedPath(given);
  const dated = `pawly-${new Date().toISOString().slice(0, 19).replaceAll(":", "")}.backup`;
  const isFolder = /[/\\]$/.test(given) || statSync(typed, { throwIfNoEntry: false })?.isDirectory();
  const path = isFolder ? join(typed, dated) : typed;
  // An exit, unlike a death by signal, removes the unfinished file.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(1));
  await backUp({ config, root, path, onProgress: showProgress });
  console.log(`
Backed up to ${path} (${(statSync(path).size / 2 ** 20).toFixed(1)} MB).

The console's secret is not in the backup, and a restore needs it. It is in ${secretPlace(config)}.
Keep a copy of it somewhere else.
`);
};
