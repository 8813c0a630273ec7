import { lstatSync, readdirSync, readlinkSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { classify } from "../../core/classify/classify.ts";
import { relation, WILDCARD } from "../../core/classify/glob.ts";
import type { Workspace } from "../../core/classify/places.ts";
import type { JsonObject } from "../../core/json.ts";
import { orNothing } from "../../core/or-nothing.ts";

/** A name with wildcards stands for the first link among its matches that leads out of the project. */
function targetOf(path: string, project: string | undefined): string | undefined {
  if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return readlinkSync(path);
  if (!WILDCARD.test(path)) return undefined;
  const [folder, pattern] = [dirname(path), basename(path)];
  if (!WILDCARD.test(pattern) || pattern === "**" || project === undefined) return undefined;
  const inside = `${realpathSync(project)}/`;
  if (!`${folder}/`.startsWith(inside)) return undefined;
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isSymbolicLink() && relation(pattern, entry.name) === "same")
    .map(({ name }) => orNothing(() => realpathSync(join(folder, name))))
    .find((target) => target !== undefined && !`${target}/`.startsWith(inside));
}

/** Pawly's own files are guarded, along with `ownFiles`. */
export function workspaceAt(folders: Workspace, ownFiles: (string | undefined)[]): Workspace {
  const home = homedir();
  const guarded = [...ownFiles, join(home, ".pawly"), process.execPath];
  return { ...folders, home, guarded: guarded.flatMap((path) => (path ? resolve(path) : [])) };
}

/**
 * Where the call runs, with the links that its paths pass through. They go into the call, so that the console,
 * which can't see this disk, reaches the same decision.
 */
export function withLinks(workspace: Workspace, tool: string, args: JsonObject): Workspace {
  const seen = new Map<string, string | undefined>();
  const links: { path: string; target: string }[] = [];
  const readLink = (path: string): string | undefined => {
    if (seen.has(path)) return seen.get(path);
    // What can't be looked at is no link that the tool could follow either.
    const target = orNothing(() => targetOf(path, workspace.project));
    seen.set(path, target);
    if (target) links.push({ path, target });
    return target;
  };
  classify({ tool, args, workspace: { ...workspace, readLink } });
  return { ...workspace, links };
}
