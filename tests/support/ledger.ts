import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Platform } from "@/lib/platform/platform.ts";
import { command } from "@/sdk/src/cli/commands/verify.ts";
import { failure } from "@/sdk/src/cli/support/print.ts";
import type { TestProject } from "./api.ts";
import { scratchFolder } from "./storage.ts";

export function download({ url, token }: TestProject, path: string) {
  return fetch(url + path, { headers: { authorization: `Bearer ${token}` } }).then((response) =>
    response.text(),
  );
}

/** A download's lines. In an export, each record is at its own position. */
export async function linesAt(project: TestProject, path: string) {
  return (await download(project, project.path + path)).trimEnd().split("\n");
}

export function saved(text: string) {
  const file = join(scratchFolder(), "file");
  writeFileSync(file, text);
  return file;
}

/** What `pawly verify` makes of this file. */
export async function verify(file: string | string[], ...options: string[]) {
  const { exitCode, json, lines } = await command([saved([file].flat().join("\n")), ...options]).catch(
    failure,
  );
  return { exitCode, ...json, text: lines.join("\n") };
}

/** Does what only someone with the database's own password could. */
export function editLedger({ db }: Platform, statements: string) {
  const trigger = (state) => `ALTER TABLE ledger_events ${state} TRIGGER ledger_rows_stay`;
  return db.script(`${trigger("DISABLE")}; ${statements}; ${trigger("ENABLE")}`);
}
