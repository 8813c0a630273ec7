import { randomBytes } from "node:crypto";
import fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { tryLock } from "fs-native-extensions";
import { StartupError, type Config } from "@/lib/platform/config.ts";
import { messageOf } from "@/sdk/src/core/refusal.ts";

export class FolderInUse extends StartupError {}

/**
 * Takes the folder for this process, and returns how to let it go. The embedded database takes no lock of its
 * own, and a second process would corrupt it. The system drops this lock when the process dies.
 */
export function lockDataFolder(folder: string): () => void {
  let descriptor: number;
  try {
    const isNew = fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    // The default folder is inside the user's project, and holds the secret.
    if (isNew && basename(folder) === ".pawly") fs.writeFileSync(join(folder, ".gitignore"), "*\n");
    descriptor = fs.openSync(join(folder, "lock"), "a+", 0o600);
  } catch (error) {
    throw new StartupError(
      `The data folder ${folder} can't be used (${messageOf(error)}). Set PAWLY_DATA_DIR.`,
    );
  }
  if (tryLock(descriptor)) return () => fs.closeSync(descriptor);
  fs.closeSync(descriptor);
  throw new FolderInUse(
    `The data folder ${folder} is in use: another Pawly console is already running on it and holds its lock. ` +
      "Stop that one, or set PAWLY_DATA_DIR to another folder.",
  );
}

function secretPath(folder: string): string {
  return join(folder, "secret");
}

/** The folder's own secret, made on first use. */
export function secretOfFolder(folder: string): string {
  const path = secretPath(folder);
  if (!fs.existsSync(path)) {
    fs.writeFileSync(`${path}.new`, `${randomBytes(32).toString("hex")}\n`, { mode: 0o600 });
    moveIntoPlace(`${path}.new`, path);
  }
  const secret = fs.readFileSync(path, "utf8").trim();
  if (secret === "")
    throw new StartupError(`${path} is empty. Restore it, or delete it to make a new secret.`);
  return secret;
}

export function secretPlace({ secret, dataDir }: Config): string {
  return secret ? "PAWLY_SECRET" : secretPath(dataDir);
}

/** For a command on the server. A secret that was made for it would match nothing. */
export function givenSecret({ secret, dataDir }: Config): string {
  if (secret ?? fs.existsSync(secretPath(dataDir))) return secret ?? secretOfFolder(dataDir);
  throw new StartupError(
    `It needs the console's secret, and ${dataDir} (PAWLY_DATA_DIR) holds none. Set PAWLY_SECRET to it. ` +
      'A console without that setting keeps it in the file "secret" in its data folder. No backup holds it.',
  );
}

/** After a crash or a power cut, `target` is either missing or whole. */
export function moveIntoPlace(finished: string, target: string): void {
  const inside = fs.statSync(finished).isDirectory()
    ? fs.readdirSync(finished, { recursive: true, encoding: "utf8" })
    : [];
  for (const name of [...inside, ""]) syncToDisk(join(finished, name));
  fs.renameSync(finished, target);
  syncToDisk(dirname(target));
}

function syncToDisk(path: string): void {
  const isFolder = fs.statSync(path).isDirectory();
  // Windows can't sync a folder, and its file system needs no such step.
  if (isFolder && process.platform === "win32") return;
  const descriptor = fs.openSync(path, isFolder ? "r" : "r+");
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}
