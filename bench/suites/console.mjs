import { setTimeout as sleep } from "node:timers/promises";
import { parsePawprint, Pawly, PolicyService, SkillService } from "pawly";
import { startConsole } from "../console.mjs";
import { mustComplete, percentile, printTable, rate, sideBySide } from "../measure.mjs";

const APPROVALS = 200;
const PAWPRINT = `id: bench
capabilities: [{ name: lookup_order, read_only: true }]
boundaries: { auto: [safe_reply, lookup_order], ask_first: [issue_refund] }`;

/** From just before the reviewer's request is sent to the first line of the waiting skill. */
async function approvalToStart({ api, project }, pawly) {
  const samples = [];
  for (let n = 0; n < APPROVALS; n++) {
    const { actionId } = await pawly.execute({
      capability: "issue_refund",
      args: { order_id: `A-${n}`, amount: n },
    });
    const waiting = pawly.resume(actionId, { waitMs: 10_000 });
    // The agent is already waiting when a person answers.
    await sleep(20);
    const approvedAt = performance.now();
    await api("POST", `${project}/reviews/${actionId}/decision`, { decision: "approve" });
    const done = await waiting;
    mustComplete(done);
    samples.push(done.result - approvedAt);
  }
  return { "median, ms": percentile(samples, 0.5), "p99, ms": percentile(samples, 0.99) };
}

/** Each figure includes delivering every outcome. */
function governedCalls(pawly) {
  const calls = (capability, total, callers) => async () => {
    const began = performance.now();
    await rate(total, callers, async (n) =>
      mustComplete(await pawly.execute({ capability, args: { order_id: `A-${n}`, text: "Thank you" } })),
    );
    if (!(await pawly.flush())) throw new Error("Some records were not delivered.");
    return (total * 1000) / (performance.now() - began);
  };
  return sideBySide(
    {
      "one at a time": calls("safe_reply", 300, 1),
      "256 at a time": calls("safe_reply", 5_000, 256),
      "read_only, one at a time": calls("lookup_order", 2_000, 1),
    },
    3,
  );
}

export default async function consoleSuite() {
  const [approvals, calls] = [[], []];
  for (const postgres of process.env.BENCH_DATABASE_URL ? [false, true] : [false]) {
    const database = postgres ? "PostgreSQL" : "embedded";
    const running = await startConsole({ postgres });
    const skills = SkillService.local({
      issue_refund: () => performance.now(),
      safe_reply: () => "sent",
      lookup_order: () => "found",
    });
    const pawly = new Pawly(parsePawprint(PAWPRINT), { skills, policy: PolicyService.cloud(running.cloud) });
    try {
      approvals.push({ database, ...(await approvalToStart(running, pawly)) });
      calls.push({ database, ...(await governedCalls(pawly)) });
    } finally {
      await pawly.close();
      await running.stop();
    }
  }
  printTable("From an approval to the skill starting (target: a median under 25 ms)", approvals);
  printTable("Calls under cloud policy, a second", calls);
  if (!process.env.BENCH_DATABASE_URL)
    console.log("\n  Set BENCH_DATABASE_URL to measure on a PostgreSQL server too.");
}
