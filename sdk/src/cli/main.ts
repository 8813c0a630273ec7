import { readFileSync } from "node:fs";
import { suggestFrom } from "../core/pawprint/suggest.ts";
import { CommandError, EXIT, type Command, type Output } from "./support/command.ts";
import { failure, print } from "./support/print.ts";

/** Each is loaded only when asked for, so that one command's dependencies don't slow another's start. */
const COMMANDS: Record<string, [summary: string, load: () => Promise<{ command: Command }>]> = {
  init: ["Write a first Pawprint and its tests", () => import("./commands/init.ts")],
  validate: ["Check Pawprints for errors and likely mistakes", () => import("./commands/validate.ts")],
  decide: ["Say what a Pawprint decides for one call, and why", () => import("./commands/decide.ts")],
  test: ["Check a file of calls against their expected decisions", () => import("./commands/test.ts")],
  replay: ["List, run again or judge again the calls in a log", () => import("./commands/replay.ts")],
  hook: ["Guard Claude Code's tool calls, or install that guard", () => import("./commands/hook.ts")],
  mcp: ["Stand in front of an MCP server, and guard its tools", () => import("./commands/mcp.ts")],
  report: ["Sum up an audit file", () => import("./commands/report.ts")],
  import: ["Send audit files to the console", () => import("./commands/import.ts")],
  verify: ["Check a ledger export or a receipt's proof", () => import("./commands/verify.ts")],
  push: ["Publish Pawprint files to the console", () => import("./commands/push.ts")],
  pull: ["Bring Pawprint files up to what is published", () => import("./commands/pull.ts")],
};

async function dispatch([name, ...parameters]: string[]): Promise<Output> {
  if (name === "--version" || name === "-v") return version();
  if (name === undefined) return overview(EXIT.error);
  if (name === "help" && parameters[0]) return dispatch([parameters[0], "--help"]);
  if (["help", "--help", "-h"].includes(name)) return overview(EXIT.ok);
  const entry = Object.hasOwn(COMMANDS, name) ? COMMANDS[name] : undefined;
  if (!entry) {
    throw new CommandError(
      "usage",
      `There is no command "${name}". ${suggestFrom(name, Object.keys(COMMANDS))}`,
    );
  }
  return (await entry[1]()).command(parameters);
}

function overview(exitCode: number): Output {
  const commands = Object.entries(COMMANDS).map(([name, [summary]]) => ({ name, summary }));
  const lines = [
    "Usage: pawly <command> [options]",
    "",
    ...commands.map(({ name, summary }) => `  ${name.padEnd(10)}${summary}`),
    "",
    "Each command takes --help and --json.",
  ];
  return { exitCode, json: { commands }, lines };
}

function version(): Output {
  const manifest = readFileSync(new URL("../package.json", import.meta.url), "utf8");
  const { version } = JSON.parse(manifest) as { version: string };
  return { exitCode: EXIT.ok, json: { version }, lines: [version] };
}

const parameters = process.argv.slice(2);
const output = await dispatch(parameters).catch(failure);
process.exitCode = output.exitCode;
// What follows `--` belongs to another program.
print(output, parameters.find((word) => word === "--json" || word === "--") === "--json");
