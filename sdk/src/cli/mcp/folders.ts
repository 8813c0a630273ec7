import { statSync } from "node:fs";
import { homedir } from "node:os";
import { relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Workspace } from "../../core/classify/places.ts";
import { orNothing } from "../../core/or-nothing.ts";
import { fieldsOf } from "./json-rpc.ts";

/** A server reads relative paths as it likes, so only the user can say where they start. The rest are guesses. */
export function foldersOf(project: string | undefined, command: string[]): Workspace {
  if (project) return { project: resolve(project), cwd: resolve(project) };
  const named = [".", ...command.slice(1)]
    .map((word) => resolve(word.replace(/^-[\w-]+=/, "").replace(/^~(?=\/|$)/, homedir)))
    .filter((path) => orNothing(() => statSync(path).isDirectory()));
  return {
    // Desktop clients start their servers in `/` or the home folder, which is no project.
    project: relative(".", homedir()).startsWith("..") ? resolve(".") : undefined,
    bases: [...new Set(named)],
  };
}

/** The folders in a client's answer to `roots/list`. */
export function foldersIn(roots: unknown[]): string[] {
  return roots.flatMap((root) => orNothing(() => fileURLToPath(String(fieldsOf(root).uri))) ?? []);
}
