import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { shellQuote } from "../../core/classify/shell/words.ts";
import { parsePawprint } from "../../core/pawprint/parse.ts";
import { CommandError, defineCommand, type Command, type Output } from "../support/command.ts";
import { parseFile, requirePawprint } from "../support/read-file.ts";
import { checkHook } from "../hook/check.ts";
import { isHookCall, launchHook } from "../hook/launch.ts";
import { allSettings, localSettings, userSettings } from "../hook/locations.ts";
import { deadlineSeconds, HOOK_OPTIONS } from "../hook/options.ts";
import { Settings } from "../hook/settings.ts";

const HELP = `Usage: pawly hook <install | check | claude-code> [options]

  install      Adds the hook to Claude Code's settings, once it has been seen to block
  check        Checks the installed hook again
  claude-code  The hook itself, which answers one PreToolUse event from standard input

  --pawprint FILE     The rules
  --user              Install for all of your projects, not in ./.claude/settings.local.json
  --settings FILE     Install in this file
  --audit FILE        Record here. With no console, the default is in ~/.pawly/hook
  --deadline SECONDS  Stop a call that has no answer by then (540)

With PAWLY_API_KEY set, the console decides, asks and records.`;

/** How much longer than the hook's own deadline Claude Code waits. */
const SPARE_SECONDS = 60;

const CODE_FOLDER = fileURLToPath(new URL(".", import.meta.url));

type Given = Partial<Record<keyof typeof HOOK_OPTIONS, string>>;

function install(given: Given, settings: Settings): Output {
  const pawprint = requirePawprint(given.pawprint);
  parseFile(pawprint, parsePawprint);
  const seconds = deadlineSeconds(given.deadline);
  const paths = Object.entries({ pawprint, audit: given.audit, settings: given.settings });
  const command = [
    `${shellQuote(process.execPath)} ${shellQuote(resolve(CODE_FOLDER, "bin.cjs"))} hook claude-code`,
    ...paths.flatMap(([name, path]) => (path === undefined ? [] : `--${name} ${shellQuote(resolve(path))}`)),
    // A missing node or script ends with another code than 2, which would let the call through.
    `--deadline ${seconds} || exit 2`,
  ].join(" ");
  // First, since a hook that doesn't work would stop every call.
  const output = checkHook(command, settings, process.cwd());
  settings.install({
    type: "command",
    command,
    timeout: Math.ceil(seconds) + SPARE_SECONDS,
    onFailure: "block",
  });
  return { ...output, lines: [...output.lines, "Start Claude Code again to use it."] };
}

function check(paths: string[]): Output {
  const settings = paths.map((path) => new Settings(path)).find(({ command }) => command);
  if (!settings?.command)
    throw new CommandError(
      "not_installed",
      `There is no hook for every tool in ${paths.join(" or ")}. Run "pawly hook install".`,
    );
  return checkHook(settings.command, settings, process.cwd());
}

const setUp = defineCommand({
  help: HELP,
  options: { ...HOOK_OPTIONS, user: { type: "boolean" } },
  positionals: [1, 1],
  run([action], given) {
    if (given.user && given.settings) throw new CommandError("usage", "Give --user or --settings, not both.");
    const chosen = given.user ? userSettings() : given.settings && resolve(given.settings);
    if (action === "install") return install(given, new Settings(chosen || localSettings(".")));
    if (action === "check") return check(chosen ? [chosen] : allSettings("."));
    throw new CommandError("usage", `Unexpected argument "${action}".\n${HELP.split("\n")[0]}`);
  },
});

export const command: Command = (parameters) =>
  isHookCall(parameters) ? launchHook(parameters, CODE_FOLDER) : setUp(parameters);
