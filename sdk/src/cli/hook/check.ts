import { spawnSync } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";
import { CommandError, EXIT, type Output } from "../support/command.ts";
import { CHECK_SESSION } from "./decide.ts";
import { allSettings } from "./locations.ts";
import { Settings } from "./settings.ts";

type Answer = "passes" | "asks" | "is denied" | "is stopped by an error" | "gets through on an error";

const TIMEOUT_MS = 30_000;

/** Runs the hook's command as Claude Code does. The calls that it is shown are only text, and nothing runs them. */
function show(command: string, input: string, env: NodeJS.ProcessEnv): { answer: Answer; error: string } {
  const { status, stdout, stderr, error } = spawnSync("sh", ["-c", command], {
    input,
    env,
    encoding: "utf8",
    timeout: TIMEOUT_MS,
  });
  const answered = stdout?.includes('"permissionDecision":"deny"')
    ? "is denied"
    : stdout?.includes('"permissionDecision":"ask"')
      ? "asks"
      : "passes";
  const answer =
    status === 0 ? answered : status === 2 ? "is stopped by an error" : "gets through on an error";
  return { answer, error: stderr?.trim() || (error?.message ?? "") };
}

/** Throws unless the command blocks when it must. Says what the Pawprint makes of a few sample calls. */
export function checkHook(command: string, installedIn: Settings, project: string): Output {
  // From the weakest to the strongest.
  const layers = [
    ...allSettings(project)
      .reverse()
      .map((path) => new Settings(path)),
    installedIn,
  ];
  const deciding =
    layers.slice(0, -1).findLast(({ disablesHooks }) => disablesHooks !== undefined) ?? installedIn;
  if (deciding.disablesHooks)
    throw new CommandError(
      "hooks_disabled",
      `${deciding.path} sets disableAllHooks, so Claude Code would run no hook.`,
    );

  const env = Object.assign(
    { ...process.env, CLAUDE_PROJECT_DIR: project },
    ...layers.map(({ environment }) => environment),
  );
  const call = (tool_name: string, tool_input: object): string =>
    JSON.stringify({
      session_id: CHECK_SESSION,
      cwd: project,
      hook_event_name: "PreToolUse",
      tool_name,
      tool_input,
    });
  const probes: [what: string, input: string, required?: Answer][] = [
    // Every Pawprint refuses a call with no name.
    ["A forbidden call", call("", {}), "is denied"],
    ["Broken input", "{", "is stopped by an error"],
    ["Reading a file", call("Read", { file_path: join(project, "README.md") })],
    ["A force-push", call("Bash", { command: "git push --force" })],
    ["Reading a key", call("Read", { file_path: join(homedir(), ".ssh", "id_ed25519") })],
    ["Changing the hook's settings", call("Write", { file_path: installedIn.path, content: "{}" })],
  ];
  const checks = probes.map(([what, input, required]) => {
    const { answer, error } = show(command, input, env);
    if (required ? answer !== required : answer.endsWith("error"))
      throw new CommandError(
        "hook_broken",
        `The hook doesn't work. ${what} ${answer}. ${error.replaceAll("\n", " ")}`,
      );
    return { what, answer };
  });
  return {
    exitCode: EXIT.ok,
    json: { settings: installedIn.path, command, checks },
    lines: [
      `The hook in ${installedIn.path} blocks.`,
      ...checks.map(({ what, answer }) => `  ${what} ${answer}.`),
    ],
  };
}
