import { parseArgs, type ParseArgsConfig } from "node:util";
import { messageOf } from "../../core/refusal.ts";

export const EXIT = {
  ok: 0,
  /** The command ran, and what it checked is not right. */
  failed: 1,
  /** The command could not do its work. */
  error: 2,
} as const;

/** What a command has to say, in both forms. */
export interface Output {
  exitCode: number;
  json: object;
  /** For a command whose output is JSON Lines. */
  jsonOnOneLine?: boolean;
  lines: string[];
}

export type Command = (parameters: string[]) => Promise<Output>;

/** A fault in a file, as an editor can jump to it. */
export interface Finding {
  file: string;
  line: number;
  column: number;
  severity: "error" | "warning";
  code?: string;
  message: string;
  suggestion?: string;
}

/** Why a command could not do its work. */
export class CommandError extends Error {
  readonly code: string;
  readonly problems: Finding[];

  constructor(code: string, message: string, problems: Finding[] = []) {
    super(message);
    this.code = code;
    this.problems = problems;
  }
}

type Options = NonNullable<ParseArgsConfig["options"]>;
type Values<Given extends Options> = ReturnType<typeof parseArgs<{ options: Given }>>["values"];

interface Definition<Given extends Options> {
  /** Its first line is the usage. */
  help: string;
  options: Given;
  positionals: [least: number, most: number];
  run(positionals: string[], values: Values<Given>): Output | Promise<Output>;
}

const COMMON = { help: { type: "boolean", short: "h" }, json: { type: "boolean" } } as const;

/** A command that takes `--help` and `--json` besides its own options, and refuses anything else. */
export function defineCommand<const Given extends Options>(definition: Definition<Given>): Command {
  const {
    help,
    options,
    positionals: [least, most],
    run,
  } = definition;
  const lines = help.split("\n");
  const misuse = (message: string): CommandError => new CommandError("usage", `${message}\n${lines[0]}`);
  return async (args) => {
    let parsed;
    try {
      const all: Options = { ...options, ...COMMON };
      parsed = parseArgs({ args, options: all, allowPositionals: true, tokens: true });
    } catch (error) {
      throw misuse(messageOf(error).replace(/ To specify a positional argument[^]*/, ""));
    }
    const { values, positionals, tokens } = parsed;
    if (values.help) return { exitCode: EXIT.ok, json: { help }, lines };

    const names = tokens.flatMap((token) => (token.kind === "option" ? [token.name] : []));
    const repeated = names.find((name, index) => names.indexOf(name) !== index && !options[name]?.multiple);
    if (repeated) throw misuse(`--${repeated} is given twice.`);
    if (positionals.length < least) throw misuse("An argument is missing.");
    if (positionals.length > most) throw misuse(`Unexpected argument "${positionals[most]}".`);
    return run(positionals, values as Values<Given>);
  };
}
