import { isRefusal, messageOf } from "../../core/refusal.ts";
import { visible } from "../../core/text/visible.ts";
import { CommandError, EXIT, type Finding, type Output } from "./command.ts";

/** The only place that writes, so that text from a file can never drive the terminal. */
export function print({ exitCode, json, jsonOnOneLine, lines }: Output, asJson: boolean): void {
  const stream = exitCode === EXIT.error && !asJson ? process.stderr : process.stdout;
  stream.on("error", onWriteError);
  const text = asJson ? JSON.stringify(json, undefined, jsonOnOneLine ? 0 : 2).split("\n") : lines;
  stream.write(text.map((line) => `${visible(line)}\n`).join(""));
}

/** A reader such as `head` may leave early, which changes nothing about the verdict. */
function onWriteError(error: NodeJS.ErrnoException): void {
  if (error.code !== "EPIPE") process.exitCode = EXIT.error;
}

const BUFFER_LENGTH = 64 * 1024;

/** For lines that are too many to hold until the command ends. */
export class LinePrinter {
  #buffer = "";

  constructor() {
    process.stdout.on("error", onWriteError);
  }

  /** True once it is time to flush. */
  add(line: string): boolean {
    return (this.#buffer += `${visible(line)}\n`).length >= BUFFER_LENGTH;
  }

  /** Waits for the reader, so that a slow one doesn't fill the memory. */
  flush(): Promise<unknown> {
    const text = this.#buffer;
    this.#buffer = "";
    return new Promise((resolve) => process.stdout.write(text, resolve));
  }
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
