import { existsSync, mkdirSync, realpathSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { isJsonObject, parseJsonObject, type Json, type JsonObject } from "../../core/json.ts";
import { readText } from "../../runtime/read-text.ts";
import { CommandError } from "../support/command.ts";

const OURS = /\bhook claude-code --pawprint\b/;

/** One of Claude Code's settings files. */
export class Settings {
  readonly path: string;
  readonly #content: JsonObject;
  readonly #hooks: JsonObject;
  readonly #groups: Json[];

  constructor(path: string) {
    this.path = path;
    const invalid = (fault: string): CommandError =>
      new CommandError("invalid_file", `${path} ${fault}. Nothing was changed.`);
    const content = parseJsonObject(readText(path, { fatal: true })?.trim() || "{}");
    if (!content) throw invalid("is not valid JSON, or holds no object");
    const hooks = content.hooks ?? {};
    const groups = isJsonObject(hooks) ? (hooks.PreToolUse ?? []) : undefined;
    if (!isJsonObject(hooks) || !Array.isArray(groups))
      throw invalid("must have a list under hooks.PreToolUse");
    [this.#content, this.#hooks, this.#groups] = [content, hooks, groups];
  }

  /** Undefined when this file doesn't say. */
  get disablesHooks(): boolean | undefined {
    const { disableAllHooks } = this.#content;
    return typeof disableAllHooks === "boolean" ? disableAllHooks : undefined;
  }

  /** The variables that Claude Code sets for its hooks. */
  get environment(): Record<string, string> {
    const { env } = this.#content;
    return Object.fromEntries(
      Object.entries(isJsonObject(env) ? env : {}).map(([name, value]) => [name, String(value)]),
    );
  }

  /** The command of Pawly's hook, if it is installed for every tool. */
  get command(): string | undefined {
    const forAll = this.#groups.filter(
      (group) => isJsonObject(group) && ["*", ""].includes(String(group.matcher ?? "")),
    );
    return forAll.flatMap(hooksOf).map(ourCommand).find(Boolean);
  }

  /** Puts the hook in place of any earlier one of Pawly's, and keeps everything else. */
  install(hook: JsonObject): void {
    const others = this.#groups.flatMap((group) => {
      const kept = hooksOf(group).filter((each) => !ourCommand(each));
      if (!isJsonObject(group) || kept.length === hooksOf(group).length) return [group];
      return kept.length > 0 ? [{ ...group, hooks: kept }] : [];
    });
    const hooks = { ...this.#hooks, PreToolUse: [...others, { matcher: "*", hooks: [hook] }] };

    // It may be a link into a repository of dotfiles, and Claude Code may read it at any moment.
    const target = existsSync(this.path) ? realpathSync(this.path) : this.path;
    const draft = `${target}.${process.pid}.tmp`;
    mkdirSync(dirname(target), { recursive: true });
    const mode = statSync(target, { throwIfNoEntry: false })?.mode;
    writeFileSync(draft, `${JSON.stringify({ ...this.#content, hooks }, undefined, 2)}\n`, { mode });
    renameSync(draft, target);
  }
}

function hooksOf(group: Json): Json[] {
  return isJsonObject(group) && Array.isArray(group.hooks) ? group.hooks : [];
}

function ourCommand(hook: Json): string | undefined {
  return isJsonObject(hook) && typeof hook.command === "string" && OURS.test(hook.command)
    ? hook.command
    : undefined;
}
