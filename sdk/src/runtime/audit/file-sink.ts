import { closeSync, fstatSync, mkdirSync, openSync, readSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { ActionEvent } from "../../core/action/event.ts";
import { appendLine } from "../append-line.ts";
import type { AuditSink } from "./sink.ts";

/** A file that was rotated or deleted is noticed this soon. */
const REOPEN_AFTER_MS = 1_000;
const NEWLINE = 0x0a;

/** JSON Lines. Each line is one append, so several processes can share the file. */
export class FileSink implements AuditSink {
  readonly path: string;
  #descriptor: number | undefined;
  #closer: NodeJS.Timeout | undefined;
  #openedAt = 0;

  constructor(path: string) {
    this.path = resolve(path);
  }

  write(event: ActionEvent): void {
    const now = Date.now();
    if (now - this.#openedAt > REOPEN_AFTER_MS) this.close();
    try {
      appendLine(this.#descriptor ?? this.#open(now), JSON.stringify(event));
    } catch (error) {
      this.close();
      throw error;
    }
  }

  close(): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
    clearTimeout(this.#closer);
  }

  #open(now: number): number {
    mkdirSync(dirname(this.path), { recursive: true });
    const descriptor = (this.#descriptor = openSync(this.path, "a+", 0o600));
    this.#openedAt = now;
    this.#closer = setTimeout(() => this.close(), REOPEN_AFTER_MS).unref();
    // A line torn by a crash or a full disk must not swallow the next one.
    const { size } = fstatSync(descriptor);
    const last = Buffer.alloc(1, NEWLINE);
    if (size > 0) readSync(descriptor, last, 0, 1, size - 1);
    if (last[0] !== NEWLINE) appendLine(descriptor, "");
    return descriptor;
  }
}
