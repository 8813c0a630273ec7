import { Places, UNKNOWN, type Access, type Folders, type RiskPath, type Workspace } from "./places.ts";
import { CRITICAL, SINKS } from "./tables/places.ts";
import { stricter, type RiskLevel } from "./verbs.ts";

/** One program that a call runs, or one SQL statement. */
export interface RiskCommand {
  /** In lower case, without its folder. `?` for text that can't be read, `>` for a redirect that wipes. */
  program: string;
  subcommand: string;
  flags: string[];
  /** The wrappers around it, outermost first: `sudo`, `xargs`, `ssh`. */
  via: string[];
  level: RiskLevel;
}

/** What has been found in one call so far. */
export class Report {
  level: RiskLevel = "safe";
  /** Those for the present level. They never quote an argument, which may be a secret. */
  readonly reasons = new Set<string>();
  readonly commands: RiskCommand[] = [];
  readonly places: Places;
  readonly #paths = new Map<string, RiskPath>();

  constructor(workspace: Workspace) {
    this.places = new Places(workspace);
  }

  get paths(): RiskPath[] {
    return [...this.#paths.values()];
  }

  raise(level: RiskLevel, reason: string): void {
    if (stricter(this.level, level) !== level) return;
    if (level !== this.level) this.reasons.clear();
    this.level = level;
    this.reasons.add(reason);
  }

  command(command: Pick<RiskCommand, "program" | "level"> & Partial<RiskCommand>, reason: string): void {
    this.commands.push({ subcommand: "", flags: [], via: [], ...command });
    this.raise(command.level, reason);
  }

  unseen(reason = "It runs text that can't be seen."): void {
    this.command({ program: "?", level: "destructive" }, reason);
  }

  /** A secret that is in no file which the call names. */
  secret(): void {
    this.#paths.set("secret", { ...this.places.describe(UNKNOWN, "list", ""), credentials: true });
    this.raise("cautious", "It prints a secret.");
  }

  /** A program may change the folder that it runs in without naming it, which matters where that is guarded. */
  runsIn(folders: Folders): void {
    this.path(
      ".",
      "unknown",
      folders.filter((folder) => this.places.guards(folder)),
    );
  }

  /** `list` is a read of names alone. */
  path(written: string, use: Access | "list", folders: Folders): void {
    if (written === "" || (use !== "delete" && SINKS.test(written))) return;
    for (const folder of folders) {
      const found = this.places.describe(written, use, folder);
      const key = `${found.access} ${found.path}`;
      if (!this.#paths.get(key)?.credentials) this.#paths.set(key, found);
      if (found.credentials) this.raise("cautious", "It touches a file that holds credentials.");
      if (use !== "write" && use !== "delete") continue;
      this.raise("cautious", "It changes a file.");
      if (CRITICAL.test(found.path) && !found.inside_project && !written.startsWith(UNKNOWN))
        this.raise("destructive", "It changes a disk, or a file that the system depends on.");
    }
  }
}
