// A backup is gzipped JSON Lines: a header; for each table, its name as a string and then arrays of its rows; and
// last a seal, which is a hash of all that under the console's secret.
import { createHmac, randomUUID, type Hmac } from "node:crypto";
import { createReadStream, createWriteStream, existsSync, rmSync, statSync } from "node:fs";
import { pipeline as pipe } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGunzip, createGzip } from "node:zlib";
import { moveIntoPlace } from "@/lib/db/data-folder.ts";
import { isSystemError, StartupError } from "@/lib/platform/config.ts";
import { sign } from "@/lib/platform/platform.ts";
import { LineSplitter } from "@/sdk/src/core/audit/lines.ts";

const FORMAT = "pawly-backup";
const FORMAT_VERSION = 1;
const OPENING = `{"format":"${FORMAT}",`;
const LONGEST_LINE = 2 ** 28;
const CHUNK_BYTES = 2 ** 20;

export interface Contents {
  made_at: string;
  pawly: string;
  migrations: string[];
}

interface Header extends Contents {
  version: number;
  /** Tells a wrong secret from a damaged file. */
  secret_check: string;
}

/** A table's name, or the JSON of an array of its rows. */
export type Piece = { table: string } | { rows: string };

const checkOf = (secret: string, { made_at }: Contents): string => sign(secret, "backup's secret", made_at);
const sealerOf = (secret: string): Hmac => createHmac("sha256", sign(secret, "backup's seal"));
const sealOf = (sealer: Hmac): string => JSON.stringify({ seal: sealer.digest("hex") });

/** `path` changes only once the whole backup is on disk. */
export async function writeBackup(
  path: string,
  secret: string,
  contents: Contents,
  pieces: AsyncIterable<Piece>,
): Promise<void> {
  const sealer = sealerOf(secret);
  const sealed = (line: string): Buffer => {
    const bytes = Buffer.from(`${line}\n`);
    sealer.update(bytes);
    return bytes;
  };
  async function* lines(): AsyncGenerator<Buffer | string> {
    const secret_check = checkOf(secret, contents);
    yield sealed(JSON.stringify({ format: FORMAT, version: FORMAT_VERSION, ...contents, secret_check }));
    for await (const piece of pieces)
      yield sealed("rows" in piece ? piece.rows : JSON.stringify(piece.table));
    yield `${sealOf(sealer)}\n`;
  }
  const unfinished = `${path}.${randomUUID().slice(0, 8)}.unfinished`;
  const discard = (): void => rmSync(unfinished, { force: true });
  process.once("exit", discard);
  try {
    const file = createWriteStream(unfinished, { flags: "wx", mode: 0o600 });
    await pipeline(lines, createGzip({ level: 1, chunkSize: CHUNK_BYTES }), file);
    moveIntoPlace(unfinished, path);
  } finally {
    process.off("exit", discard);
    discard();
  }
}

/** So that a slip of the hand replaces nothing but an earlier backup. */
export async function requireReplaceable(path: string): Promise<void> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || (stats.isFile() && stats.size === 0)) return;
  if (!(await headerOf(path)))
    throw new StartupError(`${path} exists and is not a backup. Give another file's name.`);
}

/** `whereFrom` says where the secret came from, for when it is the wrong one. */
export async function readContents(path: string, secret: string, whereFrom: string): Promise<Contents> {
  if (!existsSync(path)) throw new StartupError(`There is no file at ${path}.`);
  const header = await headerOf(path);
  if (!header) throw new StartupError(`${path} is not a backup of Pawly, or is damaged.`);
  const { version, secret_check, made_at, pawly, migrations } = header;
  if (version !== FORMAT_VERSION)
    throw new StartupError(`This backup's format is version ${version}, which needs a newer Pawly.`);
  const contents = { made_at, pawly, migrations };
  if (secret_check !== checkOf(secret, contents))
    throw new StartupError(`The secret in ${whereFrom} is not the one of the console that was backed up.`);
  return contents;
}

/** It ends without throwing only if every piece is as it was written. */
export async function* readPieces(path: string, secret: string): AsyncGenerator<Piece> {
  const damaged = new StartupError(`${path} is cut off or was changed, so nothing was restored.`);
  const sealer = sealerOf(secret);
  let seal: string | undefined;
  try {
    for await (const line of linesOf(path)) {
      if (seal !== undefined) throw damaged;
      if (line.startsWith('{"seal":')) seal = line;
      else sealer.update(line).update("\n");
      if (line.startsWith("[")) yield { rows: line };
      else if (line.startsWith('"')) yield { table: JSON.parse(line) as string };
    }
  } catch (error) {
    throw isSystemError(error) ? error : damaged;
  }
  if (seal !== sealOf(sealer)) throw damaged;
}

async function headerOf(path: string): Promise<Header | undefined> {
  try {
    for await (const line of linesOf(path))
      return line.startsWith(OPENING) ? (JSON.parse(line) as Header) : undefined;
  } catch (error) {
    if (isSystemError(error)) throw error;
  }
  return undefined;
}

async function* linesOf(path: string): AsyncGenerator<string> {
  const splitter = new LineSplitter(LONGEST_LINE);
  // A failure of either stream reaches the loop.
  const bytes = pipe(createReadStream(path), createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
  for await (const chunk of bytes) for (const { text = "" } of splitter.push(chunk as Buffer)) yield text;
  for (const { text = "" } of splitter.end()) yield text;
}
