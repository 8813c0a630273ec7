import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { parsePawprint, Pawly, PolicyService, SkillService } from "pawly";
import { onEachDatabase } from "../console.mjs";
import { mustComplete, percentile, printTable, rate } from "../measure.mjs";
import { fillQueue, refundAgent } from "../queue.mjs";

const WAITING = 5_000;
const MINUTES = Number(process.env.BENCH_SOAK_MINUTES ?? 1);
const CALLS_A_SECOND = 200;
const TOKEN = randomUUID();

async function megabytes({ cloud }) {
  const answer = await fetch(`${cloud.apiUrl}/metrics`, { headers: { authorization: `Bearer ${TOKEN}` } });
  const text = await answer.text();
  const read = (name) => Number(new RegExp(`^${name} (\\d+)`, "m").exec(text)[1]) / 2 ** 20;
  return { resident: read("process_resident_memory_bytes"), heap: read("nodejs_heap_size_used_bytes") };
}

/** Each second: calls that run by themselves, one that is reviewed, a search and a page. */
async function soak(running) {
  const { api, project, cloud } = running;
  const { close } = await fillQueue(cloud, { pending: WAITING, waiting: WAITING, sdks: WAITING });
  const reviewed = refundAgent(cloud);
  const pawly = new Pawly(parsePawprint("id: soak\nboundaries: { auto: [reply] }"), {
    skills: SkillService.local({ reply: () => "sent" }),
    policy: PolicyService.cloud({ ...cloud, timeoutMs: 60_000 }),
  });
  const samples = [];
  for (const end = Date.now() + MINUTES * 60_000; Date.now() < end;) {
    const second = sleep(1_000);
    await rate(CALLS_A_SECOND, 8, async () =>
      mustComplete(await pawly.execute({ capability: "reply", args: { ticket: randomUUID() } })),
    );
    const { actionId, done } = await reviewed.askAndWait();
    await api("POST", `${project}/reviews/${actionId}/decision`, { decision: "approve" });
    mustComplete(await done);
    await api("GET", `${project}/receipts?q=reply`);
    await (await fetch(`${cloud.apiUrl}/sign-in`)).text();
    samples.push(await megabytes(running));
    await second;
  }
  await Promise.all([close(), reviewed.close(), pawly.close()]);
  return ["resident", "heap"].map((kind) => {
    const all = samples.map((sample) => sample[kind]);
    const fifth = (n) => percentile(all.slice((n * all.length) / 5, ((n + 1) * all.length) / 5), 0.5);
    return {
      memory: kind,
      ...Object.fromEntries([0, 1, 2, 3, 4].map((n) => [`fifth ${n + 1}`, fifth(n)])),
      most: Math.max(...all),
    };
  });
}

export default async function memorySuite() {
  printTable(
    `The console's megabytes over ${MINUTES} min with ${WAITING} SDKs waiting (target on PostgreSQL: under 600, and flat)`,
    await onEachDatabase(soak, { PAWLY_METRICS_TOKEN: TOKEN }),
  );
}
