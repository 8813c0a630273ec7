// Work that one run of the hook saves for the next. The built-in modules aren't imported, since an import loads all
// of a module's lazy parts.
const fs = process.getBuiltinModule("node:fs");
const { dirname, join } = process.getBuiltinModule("node:path");

const STAMP_BYTES = 64;
const LONGEST_NAME = 200;

/** A file under `~/.pawly`, which the hook guards. Without it the hook is only slower, so no error is reported. */
export class CacheFile {
  readonly #path: string;
  readonly #stamp: Buffer;

  /** What was saved under another version of `codeFile` is not read. */
  constructor(name: string, codeFile: string) {
    const { homedir } = process.getBuiltinModule("node:os");
    const { ino, ctimeMs } = fs.statSync(codeFile);
    this.#path = join(homedir(), ".pawly", "hook", "cache", name.replace(/\W/g, "_").slice(-LONGEST_NAME));
    this.#stamp = Buffer.from(`${ino} ${ctimeMs}`.padEnd(STAMP_BYTES));
  }

  read(): Buffer | undefined {
    try {
      const stored = fs.readFileSync(this.#path);
      return stored.subarray(0, STAMP_BYTES).equals(this.#stamp) ? stored.subarray(STAMP_BYTES) : undefined;
    } catch {
      return undefined;
    }
  }

  write(content: () => Buffer): void {
    const draft = `${this.#path}.${process.pid}`;
    try {
      fs.mkdirSync(dirname(draft), { recursive: true, mode: 0o700 });
      fs.writeFileSync(draft, Buffer.concat([this.#stamp, content()]), { flush: true });
      fs.renameSync(draft, this.#path);
    } catch {
      // The next run tries again.
    }
  }
}
