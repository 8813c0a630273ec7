import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { PGlite } from "@electric-sql/pglite";
import { PrismaPGlite } from "pglite-prisma-adapter";
import { StartupError } from "@/lib/platform/config.ts";
import { log } from "@/lib/platform/log.ts";
import { moveIntoPlace } from "./data-folder.ts";
import { inTransaction, SESSION_SETTINGS, type Database } from "./database.ts";
import { PrismaClient } from "./generated/client.ts";
import { preparedSql } from "./prepared-sql.ts";
import { SyncedNodeFS } from "./synced-fs.ts";

/** PostgreSQL opens only the folders of its own major version. See "Stored data" in docs/contributing.md. */
const POSTGRES_MAJOR = 19;

// `-F` turns fsync off, and the default sync method calls fdatasync, which WebAssembly ignores.
const START_PARAMETERS = [
  ...PGlite.defaultStartParams.filter((flag) => flag !== "-F"),
  "-c",
  "wal_sync_method=fsync",
];

/** PostgreSQL in this process. The caller must hold the folder's lock. */
export async function openEmbedded(dataFolder: string): Promise<Database> {
  const folder = join(dataFolder, "database");
  if (!existsSync(folder)) await initialise(folder);
  requireOwnVersion(folder);
  const pglite = await PGlite.create({
    fs: new SyncedNodeFS(folder),
    startParams: START_PARAMETERS,
    onStderr: exitIfBroken,
  });
  await pglite.exec(SESSION_SETTINGS);
  const prisma = new PrismaClient({ adapter: new PrismaPGlite(pglite) });
  return {
    kind: "embedded",
    schema: { name: "public", named: "" },
    prisma,
    sql: preparedSql(pglite),
    transaction: (work) =>
      inTransaction(prisma, async (tx) => {
        const result = await work(tx);
        // The adapter swallows an error from its own COMMIT, which would acknowledge a lost write.
        await tx.sql("COMMIT");
        return result;
      }),
    script: async (text) => void (await pglite.exec(text)),
    close: async () => {
      await prisma.$disconnect();
      await pglite.close();
    },
  };
}

function requireOwnVersion(folder: string): void {
  const major = Number(readFileSync(join(folder, "PG_VERSION"), "utf8"));
  if (major === POSTGRES_MAJOR) return;
  const remedy =
    major > POSTGRES_MAJOR
      ? "Upgrade Pawly."
      : "Back it up with the version of Pawly that made it, and restore that with this one into a new PAWLY_DATA_DIR.";
  throw new StartupError(
    `${folder} is of PostgreSQL ${major}, and this Pawly embeds ${POSTGRES_MAJOR}. Nothing was changed. ${remedy}`,
  );
}

/**
 * When its log can't be written or synced, PostgreSQL must end, and recover at its next start. PGlite would
 * carry on in the broken session, and soon spin for ever.
 */
function exitIfBroken(line: string): boolean {
  const cause = /^\S+ \S+ \S+ \[\d+\] (?:PANIC|FATAL): +(.*)/.exec(line)?.[1];
  if (cause === undefined) return false;
  log("error", "The embedded database can't go on. Check its disk, then start Pawly again", { error: cause });
  process.exit(1);
}

/** In a folder of its own, since one that was killed halfway through this can't be opened again. */
async function initialise(folder: string): Promise<void> {
  const unfinished = `${folder}.new`;
  rmSync(unfinished, { recursive: true, force: true });
  await (await PGlite.create(unfinished)).close();
  moveIntoPlace(unfinished, folder);
}
