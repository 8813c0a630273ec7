// A backup of a console that is taking events, and its restore. BENCH_RECEIPTS sets the console's size.
import { statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { onEachDatabase, onServer } from "../console.mjs";
import { percentile, printTable, runNode, scratchFolder, seconds } from "../measure.mjs";

const RECEIPTS = Number(process.env.BENCH_RECEIPTS ?? 1_000_000);

async function command(env, ...parameters) {
  let usage;
  const took = await seconds(async () => (usage = await runNode(["dist/server.js", ...parameters], env)));
  return { took, ...usage };
}

/** How long each call took, in milliseconds, until `work` ended. */
async function callsDuring({ apiUrl, apiKey }, work) {
  const samples = [];
  const ended = work.then(() => true);
  do {
    const event = {
      event_id: samples.length,
      timestamp: new Date(),
      outcome: "completed",
      agent_id: "bench",
    };
    const init = {
      method: "POST",
      headers: { authorization: `Bearer ${apiKey}` },
      body: JSON.stringify(event),
    };
    const call = async () => {
      const answer = await (await fetch(`${apiUrl}/v1/actions:ingest`, init)).json();
      if (answer.accepted !== 1) throw new Error(JSON.stringify(answer));
    };
    samples.push(1000 * (await seconds(call)));
  } while (!(await Promise.race([ended, sleep(10)])));
  return samples;
}

export default async function backup() {
  const rows = await onEachDatabase(async ({ api, cloud, env, project, fillHistory }) => {
    await fillHistory("--actions", RECEIPTS, "--unsearchable");
    await api("GET", `${project}/ledger/checkpoint`);
    const before = await callsDuring(cloud, sleep(15_000));
    const file = join(scratchFolder(), "pawly.backup");
    const backingUp = command(env, "backup", file);
    const during = await callsDuring(cloud, backingUp);
    const backedUp = await backingUp;

    const url = env.DATABASE_URL && new URL(env.DATABASE_URL);
    const database = url && (url.pathname += "_copy").slice(1);
    if (url) await onServer(`CREATE DATABASE ${database}`);
    const target = { ...env, PAWLY_DATA_DIR: scratchFolder(), DATABASE_URL: String(url) };
    const restored = await command(target, "restore", file).finally(
      () => url && onServer(`DROP DATABASE ${database}`),
    );
    return [
      {
        receipts: RECEIPTS,
        "file, MB": statSync(file).size / 2 ** 20,
        "backup, s": backedUp.took,
        "backup, CPU s": backedUp.cpuSeconds,
        "backup, peak MB": backedUp.peakMb,
        "call p99 before, ms": percentile(before, 0.99),
        "p99 during, ms": percentile(during, 0.99),
        "slowest, ms": percentile(during, 1),
        "restore, s": restored.took,
        "restore, CPU s": restored.cpuSeconds,
        "restore, peak MB": restored.peakMb,
      },
    ];
  });
  printTable("Backup and restore. CPU and memory are the command's own", rows);
}
