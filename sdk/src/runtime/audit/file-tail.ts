import { closeSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { basename, dirname, join, parse } from "node:path";
import { LineSplitter } from "../../core/audit/lines.ts";

/** Enough to hold the first action's id, which tells one audit file from another. Inode numbers are reused. */
const HEAD_BYTES = 64;
/** The start of UTF-16, of a JSON array or of indented JSON, read as Latin-1. Each would seem to hold no events. */
const RESAVED = /^(\xff\xfe|\xfe\xff|(\xef\xbb\xbf)?\s*(\[\s*\{|\{\s*\n))/;
const chunk = Buffer.allocUnsafe(64 * 1024);

/** Reads the lines that were appended to a file since the last look. It keeps no descriptor in between. */
export class FileTail {
  readonly #path: string;
  readonly #onLine: (text: string) => void;
  #offset: number;
  #head = "";
  #lines = new LineSplitter();

  constructor(path: string, from: number, onLine: (text: string) => void) {
    this.#path = path;
    this.#offset = from;
    this.#onLine = onLine;
  }

  read(): void {
    if (this.#readOn(this.#path) || this.#head === "") return;
    // It was rotated. If the old file is still beside it, as `audit.jsonl.1` or the like, that is read to its end.
    const [folder, { name }] = [dirname(this.#path), parse(this.#path)];
    const siblings = statSync(folder, { throwIfNoEntry: false }) ? readdirSync(folder) : [];
    for (const sibling of siblings) {
      if (sibling.startsWith(name) && sibling !== basename(this.#path) && this.#readOn(join(folder, sibling)))
        break;
    }
    this.#offset = 0;
    this.#head = "";
    this.#lines = new LineSplitter();
    this.#readOn(this.#path);
  }

  /** False if this is not the file that has been read so far. */
  #readOn(path: string): boolean {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size < this.#offset) return false;
    const descriptor = openSync(path, "r");
    try {
      const head = chunk.toString("latin1", 0, readSync(descriptor, chunk, 0, HEAD_BYTES, 0));
      if (!head.startsWith(this.#head)) return false;
      if (RESAVED.test(head)) throw new Error(`${path} must be in UTF-8, with one event on each line.`);
      this.#head = head;
      while (this.#offset < stats.size) {
        const size = readSync(descriptor, chunk, 0, chunk.length, this.#offset);
        if (size === 0) break;
        this.#offset += size;
        for (const { text } of this.#lines.push(chunk.subarray(0, size))) if (text) this.#onLine(text);
      }
      return true;
    } finally {
      closeSync(descriptor);
    }
  }
}
