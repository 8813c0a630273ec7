import { isRefusal, messageOf } from "../../core/refusal.ts";
import { visible } from "../../core/text/visible.ts";
import { CommandError, EXIT, type Finding, type Output } from "./command.ts";

/** The only place that writes, so that text from a file can never drive the terminal. */
export function print({ exitCode, json, lines }: Output, asJson: boolean): void {
  const stream = exitCode === EXIT.error && !asJson ? process.stderr : process.stdout;
  // A reader such as `head` may leave early, which changes nothing about the verdict.
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") process.exitCode = EXIT.error;
  });
  const text = asJson ? JSON.stringify(json, undefined, 2).split("\n") : lines;
  stream.write(text.map((line) => `${visible(line)}\n`).join(""));
}

/** Every error ends the same way, so that no crash can pass for a verdict. */
export function failure(error: unknown): Output {
  const code = error instanceof CommandError || isRefusal(error) ? error.code : "error";
  const problems = error instanceof CommandError ? error.problems : [];
  const message = messageOf(error);
  return {
    exitCode: EXIT.error,
    json: { error: { code, message, ...(problems.length > 0 && { problems }) } },
    lines: [...problems.map(formatFinding), ...(code === "usage" ? message.split("\n") : [message])],
  };
}

export function formatFinding({ file, line, column, severity, message, suggestion }: Finding): string {
  return `${file}:${line}:${column}: ${severity}: ${message}${suggestion ? ` ${suggestion}` : ""}`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
