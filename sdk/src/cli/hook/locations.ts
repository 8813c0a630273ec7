import { homedir } from "node:os";
import { join, resolve } from "node:path";

export function userSettings(): string {
  return resolve(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "settings.json");
}

/** The project's settings that are not committed, since the hook's paths are this machine's. */
export function localSettings(project: string): string {
  return resolve(project, ".claude", "settings.local.json");
}

/** Any of these can add a hook, set its environment, or turn all hooks off. */
export function allSettings(project: string | undefined): string[] {
  const own = project ? [localSettings(project), resolve(project, ".claude", "settings.json")] : [];
  return [...own, userSettings()];
}
