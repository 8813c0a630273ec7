import { appendFileSync, closeSync, mkdirSync, openSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { orNothing } from "../../core/or-nothing.ts";
import { appendLine } from "../append-line.ts";
import { randomId, sha256 } from "../crypto.ts";
import { processIsGone } from "../process-is-gone.ts";

/** A file is appended to only this long, so that another process can tell when it is complete. */
const WRITABLE_MS = 2_000;
const COMPLETE_AFTER_MS = 30_000;
const FILE_NAME = /^(?<began>\d+)-\d+-(?<host>\w+)-(?<pid>\d+)-\w+\.jsonl$/;

export interface SpoolFile {
  path: string;
  undelivered: number;
  /** False while another process may still append to it. */
  removable: boolean;
}

export interface Spooled {
  line: string;
  command: unknown;
  file: SpoolFile;
}

/**
 * Commands on disk until the console has them, one to a line. Any process may deliver any file, since the
 * console drops what it already has; only removing a file needs care. Files vanish as others deliver them,
 * and the disk may be read-only: neither is a fault.
 */
export class Spool {
  readonly #folder: string;
  readonly #host = sha256(hostname()).slice(0, 8);
  readonly #held = new Set<string>();
  #writing: { file: SpoolFile; descriptor: number; began: number } | undefined;
  #filesMade = 0;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Undefined when the disk won't take it. */
  append(line: string): SpoolFile | undefined {
    try {
      if (this.#writing && Date.now() - this.#writing.began > WRITABLE_MS) this.close();
      const { file, descriptor } = (this.#writing ??= this.#create());
      appendLine(descriptor, line);
      file.undelivered++;
      return file;
    } catch {
      this.close();
      return undefined;
    }
  }

  delivered(file: SpoolFile): void {
    if (--file.undelivered === 0 && file !== this.#writing?.file) this.#release(file);
  }

  /** Adds the line to a file that is never delivered, and returns its path. Undefined when the disk won't take it. */
  keepRefused(line: string): string | undefined {
    const path = join(this.#folder, "refused.jsonl");
    return orNothing(() => {
      appendFileSync(path, `${line}\n`, { mode: 0o600 });
      return path;
    });
  }

  /** Removes the current file if all of it is delivered. Doing that after each call would add a tenth to its time. */
  rest(): void {
    if (this.#writing?.file.undelivered === 0) this.close();
  }

  /** What other processes left, oldest first. With `completeOnly`, nothing that a live one is still writing. */
  *adopt(completeOnly: boolean): Generator<Spooled> {
    for (const name of orNothing(() => readdirSync(this.#folder).sort()) ?? []) {
      const path = join(this.#folder, name);
      const owner = FILE_NAME.exec(name)?.groups;
      if (!owner || this.#held.has(path)) continue;
      const removable =
        Date.now() - Number(owner.began) > COMPLETE_AFTER_MS ||
        (owner.host === this.#host && processIsGone(Number(owner.pid)));
      if (completeOnly && !removable) continue;
      // What follows the last line break is a torn line, whose append never returned.
      const lines = orNothing(() => readFileSync(path, "utf8").split("\n").slice(0, -1).flatMap(parseLine));
      if (!lines) continue;
      const file = { path, undelivered: lines.length, removable };
      this.#held.add(path);
      if (lines.length === 0) this.#release(file);
      for (const each of lines) yield { ...each, file };
    }
  }

  close(): void {
    if (!this.#writing) return;
    const { file, descriptor } = this.#writing;
    this.#writing = undefined;
    orNothing(() => closeSync(descriptor));
    if (file.undelivered === 0) this.#release(file);
  }

  #create(): { file: SpoolFile; descriptor: number; began: number } {
    const began = Date.now();
    const order = String(this.#filesMade++).padStart(10, "0");
    const path = join(
      this.#folder,
      `${began}-${order}-${this.#host}-${process.pid}-${randomId().slice(0, 8)}.jsonl`,
    );
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    const descriptor = openSync(path, "ax", 0o600);
    this.#held.add(path);
    return { file: { path, undelivered: 0, removable: true }, descriptor, began };
  }

  #release(file: SpoolFile): void {
    if (file.removable) orNothing(() => rmSync(file.path));
    this.#held.delete(file.path);
  }
}

/** One damaged line would make the console refuse the whole batch around it, for ever. */
function parseLine(line: string): Omit<Spooled, "file">[] {
  return orNothing(() => [{ line, command: JSON.parse(line) as unknown }]) ?? [];
}
