import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { isJsonObject, parseJsonObject, type JsonObject } from "../../core/json.ts";
import { sha256 } from "../../runtime/crypto.ts";
import { readText } from "../../runtime/read-text.ts";
import { CommandError } from "../support/command.ts";
import type { Version } from "./remote.ts";

const COMMITS = 200;

/** Without what editors and git change by themselves. */
export function plain(text: string): string {
  return `${text
    .replace(/^\uFEFF/, "")
    .replace(/\r\n?/g, "\n")
    .trimEnd()}\n`;
}

/** A Pawprint file, and what tells which published version it was made from: its lock file, and git. */
export class TrackedFile {
  readonly #path: string;
  readonly #lockPath: string;
  readonly #projectId: string;
  /** For each project, the version that the file was last pushed as or pulled from. */
  readonly #lock: JsonObject;

  constructor(path: string, projectId: string) {
    this.#path = path;
    this.#lockPath = `${path}.lock`;
    this.#projectId = projectId;
    this.#lock = readLock(this.#lockPath);
  }

  /** Whether the file has everything of this version in its past, so that replacing it loses nobody's work. */
  descendsFrom(latest: Version): boolean {
    if (this.#synced.version === latest.version && this.wasSyncedAs(latest.source)) return true;
    // CI can't commit the lock file back. Only for a push, though: a rollback's text is in git's history too.
    return latest.pushed && this.#committedTexts().includes(plain(latest.source));
  }

  wasSyncedAs(text: string): boolean {
    return this.#synced.sha256 === sha256(plain(text));
  }

  noteSynced({ version, source }: Pick<Version, "version" | "source">): void {
    if (this.#synced.version === version && this.wasSyncedAs(source)) return;
    const lock = { ...this.#lock, [this.#projectId]: { version, sha256: sha256(plain(source)) } };
    writeFileSync(this.#lockPath, `${JSON.stringify(lock, undefined, 2)}\n`);
  }

  get #synced(): JsonObject {
    const own = this.#lock[this.#projectId];
    return isJsonObject(own) ? own : {};
  }

  /** None outside a repository, or without git. */
  #committedTexts(): string[] {
    const git = (parameters: string[], input?: string): string =>
      spawnSync("git", parameters, { cwd: dirname(this.#path), input, encoding: "utf8", maxBuffer: Infinity })
        .stdout ?? "";
    const name = `./${basename(this.#path)}`;
    const commits = git([
      "--literal-pathspecs",
      "rev-list",
      "--full-history",
      `-${COMMITS}`,
      "HEAD",
      "--",
      name,
    ]);
    const divider = randomUUID();
    const blobs = git(
      ["cat-file", `--batch=${divider}`],
      commits.replaceAll("\n", () => `:${name}\n`),
    );
    return blobs.split(`${divider}\n`).map(plain);
  }
}

function readLock(path: string): JsonObject {
  const lock = parseJsonObject(readText(path) ?? "{}");
  if (lock) return lock;
  throw new CommandError("invalid_file", `${path} is not a lock file of Pawly's. Restore it, or delete it.`);
}
