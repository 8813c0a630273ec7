import { setTimeout as sleep } from "node:timers/promises";
import { parsePawprint, Pawly, PolicyService, SkillService } from "pawly";
import { onEachDatabase } from "../console.mjs";
import { mustComplete, percentile, printTable } from "../measure.mjs";
import { fillQueue, refundAgent } from "../queue.mjs";

const APPROVALS = 300;
/** Far faster than a person, but one answer at a time. */
const BETWEEN_APPROVALS_MS = 50;

/** From just before the reviewer's request is sent to the first line of the waiting skill. */
async function approvalToStart({ api, project }, nextWaiter) {
  const samples = [];
  for (let n = 0; n < APPROVALS; n++) {
    const { actionId, done } = await nextWaiter();
    await sleep(BETWEEN_APPROVALS_MS);
    const approvedAt = performance.now();
    await api("POST", `${project}/reviews/${actionId}/decision`, { decision: "approve" });
    mustComplete(await done);
    samples.push((await done).result - approvedAt);
  }
  return { "median, ms": percentile(samples, 0.5), "p99, ms": percentile(samples, 0.99) };
}

async function alone(running) {
  const agent = refundAgent(running.cloud);
  return [
    { queue: "one request", ...(await approvalToStart(running, agent.askAndWait).finally(agent.close)) },
  ];
}

function crowded(sdks) {
  return async (running) => {
    const { waiters, close } = await fillQueue(running.cloud, { pending: 10_000, waiting: 1_000, sdks });
    const queue = `10,000 pending, 1,000 waiting in ${sdks === 1 ? "one SDK" : "as many SDKs"}`;
    return [{ queue, ...(await approvalToStart(running, () => waiters.pop()).finally(close)) }];
  };
}

async function besideNoise(running) {
  const { id } = await running.api("POST", "/v1/projects", { name: "Noisy" });
  const { api_key: apiKey } = await running.api("POST", `/v1/projects/${id}/keys`, { name: "Noisy" });
  const noisy = new Pawly(parsePawprint("id: noisy\ndefault: auto"), {
    skills: SkillService.local({ reply: () => "sent" }),
    policy: PolicyService.cloud({ ...running.cloud, apiKey, timeoutMs: 60_000 }),
  });
  let quiet = false;
  const callers = Array.from({ length: 256 }, async (_, n) => {
    while (!quiet) mustComplete(await noisy.execute({ capability: "reply", args: { n } }));
  });
  const [row] = await alone(running).finally(() => (quiet = true));
  await Promise.all(callers).finally(() => noisy.close());
  return [{ ...row, queue: "one request, while another project calls 256 at a time" }];
}

export default async function reviewsSuite() {
  const rows = [];
  for (const measure of [alone, crowded(1_000), crowded(1), besideNoise])
    rows.push(...(await onEachDatabase(measure)));
  printTable("From an approval to the skill starting (target: a median under 25 ms, p99 under 100)", rows);
}
