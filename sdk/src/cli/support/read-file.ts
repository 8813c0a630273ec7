import { statSync } from "node:fs";
import { PawprintError } from "../../core/pawprint/errors.ts";
import { readText } from "../../runtime/read-text.ts";
import { CommandError } from "./command.ts";

export function noFile(path: string): CommandError {
  return new CommandError("missing_file", `There is no file at ${path}.`);
}

/** Parses a YAML file. What is wrong with it is thrown with the file's name, as `invalid_file`. */
export function parseFile<T>(file: string, parse: (text: string) => T): T {
  const text = readText(file);
  if (text === undefined) throw noFile(file);
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof PawprintError)) throw error;
    const problems = error.problems.map((problem) => ({ file, severity: "error" as const, ...problem }));
    throw new CommandError("invalid_file", `${file} is not valid.`, problems);
  }
}

export function requirePawprint(given: string | undefined): string {
  if (given) return given;
  throw new CommandError("usage", "--pawprint FILE is missing.");
}

/** For a file that is streamed. */
export function requireFile(path: string): void {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) throw noFile(path);
}
