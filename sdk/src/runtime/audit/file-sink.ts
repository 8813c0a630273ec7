import { closeSync, fstatSync, mkdirSync, openSync, readSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { ActionEvent } from "../../core/action/event.ts";
import { appendLine } from "../append-line.ts";
import type { AuditSink } from "./sink.ts";

/** A file that was rotated or deleted is noticed this soon. */
const REOPEN_AFTER_MS = 1_000;
const NEWLINE = 0x0a;
/** How long a line without its end must stay so to count as torn. Another process may be writing it. */
const TORN_AFTER_MS = 20;

/** By path, so that a sink for each request doesn't hold a descriptor for each. */
const openFiles = new Map<string, { descriptor: number; openedAt: number; closer: NodeJS.Timeout }>();

/** JSON Lines. Each line is one append, so several processes can share the file. */
export class FileSink implements AuditSink {
  readonly path: string;

  constructor(path: string) {
    this.path = resolve(path);
  }

  write(event: ActionEvent): void {
    try {
      appendLine(descriptorOf(this.path), JSON.stringify(event));
    } catch (error) {
      this.close();
      throw error;
    }
  }

  close(): void {
    closeFile(this.path);
  }
}

/** Makes sure that the next line goes to the file that has the path now, and stands on a line of its own. */
export function prepareToAppend(path: string): void {
  const file = openFiles.get(path);
  if (!file) return;
  const { ino, size } = fstatSync(file.descriptor);
  if (statSync(path, { throwIfNoEntry: false })?.ino === ino) endTornLine(file.descriptor, size);
  else closeFile(path);
}

function closeFile(path: string): void {
  const file = openFiles.get(path);
  if (!file) return;
  openFiles.delete(path);
  clearTimeout(file.closer);
  closeSync(file.descriptor);
}

function descriptorOf(path: string): number {
  const [file, now] = [openFiles.get(path), Date.now()];
  if (file && now - file.openedAt <= REOPEN_AFTER_MS) return file.descriptor;
  closeFile(path);
  mkdirSync(dirname(path), { recursive: true });
  const descriptor = openSync(path, "a+", 0o600);
  const closer = setTimeout(closeFile, REOPEN_AFTER_MS, path).unref();
  openFiles.set(path, { descriptor, openedAt: now, closer });
  endTornLine(descriptor, fstatSync(descriptor).size);
  return descriptor;
}

/** A line torn by a crash or a full disk must not swallow the next one. */
function endTornLine(descriptor: number, size: number): void {
  const last = Buffer.alloc(1, NEWLINE);
  if (size > 0) readSync(descriptor, last, 0, 1, size - 1);
  if (last[0] === NEWLINE) return;
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, TORN_AFTER_MS);
  if (fstatSync(descriptor).size === size) appendLine(descriptor, "");
}
