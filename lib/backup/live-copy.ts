// The embedded database has one connection, so a snapshot inside it would stop every call. The backup command
// copies its files instead. They are from different moments, but the log is copied last and reaches back to a
// checkpoint before them all, so opening the copy replays it to one moment, as after a crash.
import fs from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { FolderInUse, lockDataFolder } from "@/lib/db/data-folder.ts";
import { StartupError } from "@/lib/platform/config.ts";

const LOG = "pg_wal";
/** What is left for the console's own writes. */
const SPARE_BYTES = 256 * 2 ** 20;
const ATTEMPTS = 3;
const CHUNK_BYTES = 2 ** 20;

function placesIn(dataDir: string): { locked: string; copying: string; copied: string } {
  const locked = join(dataDir, "backup");
  return { locked, copying: join(locked, "copying"), copied: join(locked, "copied") };
}

function remove(...folders: string[]): void {
  for (const folder of folders) fs.rmSync(folder, { recursive: true, force: true });
}

/** The console asks before a checkpoint, which would drop the log. It also clears up after a killed backup. */
export function isBeingCopied(dataDir: string): boolean {
  const { locked, copying, copied } = placesIn(dataDir);
  if (![copying, copied].some(fs.existsSync)) return false;
  const unlock = tryToLock(locked);
  if (!unlock) return fs.existsSync(copying);
  try {
    remove(copying, copied);
  } finally {
    unlock();
  }
  return false;
}

/** `use` gets a data folder with a copy of the database that a running console has open. */
export async function withLiveCopy(dataDir: string, use: (copy: string) => Promise<void>): Promise<void> {
  const { locked, copying, copied } = placesIn(dataDir);
  const unlock = tryToLock(locked);
  if (!unlock) throw new StartupError("Another backup of this console is under way.");
  const discard = (): void => remove(copying, copied);
  process.once("exit", discard);
  try {
    discard();
    const [from, to] = [join(dataDir, "database"), join(copying, "database")];
    requireRoom(from);
    for (let attempt = 1; !(await copyDatabase(from, to)); attempt++) {
      if (attempt === ATTEMPTS)
        throw new StartupError("The console keeps dropping its database's log. Try again.");
    }
    // Syncing a copy that is about to go would only keep the disk from the console.
    fs.appendFileSync(join(to, "postgresql.auto.conf"), "\nfsync = off\n");
    fs.renameSync(copying, copied);
    await use(copied);
  } finally {
    process.off("exit", discard);
    discard();
    unlock();
  }
}

function tryToLock(folder: string): (() => void) | undefined {
  try {
    return lockDataFolder(folder);
  } catch (error) {
    if (error instanceof FolderInUse) return undefined;
    throw error;
  }
}

/** False if a checkpoint came between, as one that had already begun or a stop of the console can. */
async function copyDatabase(from: string, to: string): Promise<boolean> {
  const control = (): Buffer => fs.readFileSync(join(from, "global", "pg_control"));
  remove(to);
  fs.mkdirSync(to, { recursive: true });
  const before = control();
  await copyTree(from, to);
  await copyTree(join(from, LOG), join(to, LOG));
  return before.equals(control());
}

async function copyTree(from: string, to: string): Promise<void> {
  fs.mkdirSync(to, { recursive: true, mode: 0o700 });
  for (const entry of fs.readdirSync(from, { withFileTypes: true })) {
    const paths = [join(from, entry.name), join(to, entry.name)] as const;
    try {
      if (!entry.isDirectory()) await copyFile(...paths);
      else if (entry.name !== LOG) await copyTree(...paths);
    } catch (error) {
      // The database removes files as it works, and its log says so too.
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    }
  }
}

/** Node's own copy never ends if the file shrinks meanwhile, as a vacuum makes it do. */
async function copyFile(from: string, to: string): Promise<void> {
  // Opened first, so that a file that has gone leaves no empty copy.
  const source = await fs.promises.open(from);
  await pipeline(source.createReadStream({ highWaterMark: CHUNK_BYTES }), fs.createWriteStream(to));
}

/** A full disk would stop the console itself. */
function requireRoom(folder: string): void {
  const needed = fs
    .readdirSync(folder, { recursive: true, encoding: "utf8" })
    .reduce(
      (sum, name) => sum + (fs.statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0),
      SPARE_BYTES,
    );
  const { bavail, bsize } = fs.statfsSync(folder);
  if (bavail * bsize >= needed) return;
  throw new StartupError(
    `The data folder's disk needs ${Math.ceil(needed / 2 ** 20)} MB free for a copy of the database. ` +
      "Make room, or stop the console first.",
  );
}
