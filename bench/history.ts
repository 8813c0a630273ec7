// Fills a project with a seeded history of a support agent: `fillHistory(db, …)`, or
//   npx tsx bench/history.ts --actions 100000 [--project ID] [--seed 1] [--days 90] [--data FOLDER] [--managed] [--unsearchable]
// with the console's DATABASE_URL or PAWLY_DATA_DIR. Nothing else may write to the project meanwhile.
import { parseArgs } from "node:util";
import { loadBatch } from "@/lib/actions/load-batch.ts";
import { prepareWrite } from "@/lib/actions/write-batch.ts";
import { Tally } from "@/lib/backtest/tally.ts";
import { lockDataFolder } from "@/lib/db/data-folder.ts";
import type { Database } from "@/lib/db/database.ts";
import { openEmbedded } from "@/lib/db/embedded.ts";
import { openServer } from "@/lib/db/server.ts";
import { storeFile } from "@/lib/pawprints/rules.ts";
import { readConfig } from "@/lib/platform/config.ts";
import { sha256 } from "@/lib/platform/ids.ts";
import { Rules } from "@/sdk/src/core/action/rules.ts";
import { DAY_MS } from "@/sdk/src/core/pawprint/duration.ts";
import { parsePawprint } from "@/sdk/src/core/pawprint/parse.ts";
import { seeded, SUPPORT, workloadFrom, type Workload } from "./history/calls.ts";
import { Desk } from "./history/desk.ts";
import { PastBook } from "./history/past-book.ts";

export interface HistoryOptions {
  projectId: string;
  actions: number;
  /** Give each fill of one project its own. */
  seed?: number;
  /** The history ends now. */
  days?: number;
  workload?: Workload;
  /** The Pawprint is published as the agent's first version, and the agent has no file. */
  managed?: boolean;
  /** Spares the console the gathering of search terms. */
  unsearchable?: boolean;
}

/** One write has one `recorded_at`, so it spans no more than this. */
const WRITE_SPAN_MS = DAY_MS / 4;
const WRITE_EVENTS = 4_000;

export async function fillHistory(db: Database, options: HistoryOptions): Promise<void> {
  const { projectId, actions, seed = 1, days = 90, workload = SUPPORT, managed } = options;
  const random = seeded(seed);
  const { agent, rules } = await storePawprint(db, projectId, workload.source, managed);
  const loaded = await loadBatch(db.sql, projectId, [{ agents: [agent] }]);
  const end = loaded.head.now;
  const desk = new Desk(new PastBook(projectId, loaded, new Tally()), agent, rules, random);

  let writing = Promise.resolve(true);
  let writtenAt = end - days * DAY_MS;
  // A server writes one batch while the next is being made.
  const written = async (): Promise<void> => {
    if (!(await writing)) throw new Error("Something else wrote to the project.");
  };
  const write = async (isLast = false): Promise<void> => {
    await written();
    const { book } = desk;
    desk.book = book.next();
    if (isLast) book.restoreDeadlines();
    else book.dropDeadlines();
    writing = prepareWrite(book)(db.sql);
    writtenAt = book.now;
    await new Promise(setImmediate);
  };

  let [run, customer] = [0, 0];
  for (let made = 0; made < actions; made++) {
    const time = Math.floor(end - days * DAY_MS * (1 - (made + random()) / actions));
    desk.passTo(time);
    if (made === 0 || random() < 0.25)
      [run, customer] = [run + 1, Math.floor(random() * (10 + actions / 20))];
    const id = `act_${time.toString(36)}${sha256(`${seed} ${made}`).slice(0, 14)}`;
    desk.ask(id, {
      executor: "skill",
      run_id: `run_${seed}_${run}`,
      call: workload.nextCall(random, customer),
    });
    if (desk.book.events.length >= WRITE_EVENTS || time - writtenAt >= WRITE_SPAN_MS) await write();
  }
  desk.passTo(end);
  await write(true);
  await written();

  if (options.unsearchable) {
    const update = { indexed: desk.book.loaded.head.size };
    await db.prisma.searchCursor.upsert({
      where: { projectId },
      create: { projectId, ...update },
      update,
    });
  }
}

async function storePawprint(db: Database, projectId: string, source: string, managed = false) {
  const pawprint = parsePawprint(source);
  const agent = pawprint.id;
  const hash = managed ? "" : sha256(source);
  await db.prisma.pawprintUse.createMany({
    data: { projectId, agent, fileHash: hash, at: new Date() },
    skipDuplicates: true,
  });
  if (managed) {
    const data = { projectId, agent, version: 1, source, publishedBy: "usr_ana" };
    await db.prisma.pawprintVersion.createMany({ data, skipDuplicates: true });
    return { agent, rules: new Rules({ published: { pawprint, version: 1 } }, sha256) };
  }
  await storeFile(db, { projectId, agent, hash, source });
  return { agent, rules: new Rules({ file: { pawprint, hash } }, sha256) };
}

if (process.argv[1] === import.meta.filename) {
  const [text, flag] = [{ type: "string" }, { type: "boolean" }] as const;
  const { values } = parseArgs({
    options: {
      actions: text,
      project: text,
      seed: text,
      days: text,
      data: text,
      managed: flag,
      unsearchable: flag,
    },
  });
  const { databaseUrl, dataDir } = readConfig(process.env);
  if (!databaseUrl) lockDataFolder(dataDir);
  const db = await (databaseUrl ? openServer(databaseUrl) : openEmbedded(dataDir));
  await fillHistory(db, {
    ...values,
    projectId: values.project ?? (await db.prisma.project.findFirstOrThrow()).id,
    actions: Number(values.actions ?? 10_000),
    seed: Number(values.seed ?? 1),
    days: Number(values.days ?? 90),
    workload: values.data === undefined ? SUPPORT : workloadFrom(values.data),
  });
  await db.script("VACUUM ANALYZE");
  await db.close();
}
