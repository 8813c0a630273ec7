// What keys, limits and a Pawly for each request cost as they pile up.
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AuditService, parsePawprint, Pawly, PolicyService, SkillService } from "pawly";
import { onEachDatabase } from "../console.mjs";
import { mustComplete, printTable, rate, scratchFolder } from "../measure.mjs";

const PAWPRINT = `id: bench
default: auto
limits: [{ name: tries, capability: [pay, fail], max: 100000000, window: 24h, count_failed: false }]`;
const skills = SkillService.local({
  reply: ({ n }) => `Reply ${n}. `.repeat(100),
  pay: () => "paid",
  fail: () => Promise.reject(new Error("Declined")),
});

async function held() {
  await new Promise((resolve) => setTimeout(resolve, 200));
  globalThis.gc();
  return { bytes: process.memoryUsage().heapUsed, files: readdirSync("/dev/fd").length };
}

/** The second half is measured, so that what is made once doesn't count. */
async function costOfEach(count, callers, work) {
  await rate(count, callers, work);
  const before = await held();
  const perSecond = await rate(count, callers, (n) => work(count + n));
  const after = await held();
  return {
    µs: 1e6 / perSecond,
    "bytes kept": (after.bytes - before.bytes) / count,
    "more open files": after.files - before.files,
  };
}

function forEachRequest(count, callers, services) {
  const path = join(scratchFolder(), "pawprint.yaml");
  writeFileSync(path, PAWPRINT);
  return costOfEach(count, callers, async (n) =>
    mustComplete(
      await new Pawly(path, { skills, ...services() }).execute({ capability: "reply", args: { n } }),
    ),
  );
}

function withAuditFile(callOf) {
  const audit = AuditService.local(join(scratchFolder(), "audit.jsonl"));
  const pawly = new Pawly(parsePawprint(PAWPRINT), { skills, audit });
  return costOfEach(20_000, 1, async (n) => mustComplete(await pawly.execute({ args: { n }, ...callOf(n) })));
}

async function afterFailures({ cloud, settle }) {
  const policy = PolicyService.cloud({ ...cloud, timeoutMs: 60_000 });
  const pawly = new Pawly(parsePawprint(PAWPRINT), { skills, policy });
  const msForEach = async () => {
    await pawly.flush();
    await settle();
    return 1000 / (await rate(300, 1, async () => mustComplete(await pawly.execute({ capability: "pay" }))));
  };
  await msForEach();
  const atFirst = await msForEach();
  await rate(60_000, 256, () => pawly.execute({ capability: "fail" }));
  const row = { "ms at first": atFirst, "after 60,000 failures": await msForEach() };
  await pawly.close();
  return [row];
}

export default async function stateSuite() {
  const path = join(scratchFolder(), "audit.jsonl");
  printTable("A call under local policy, with an audit file and a result of 1 KB", [
    { call: "plain", ...(await withAuditFile(() => ({ capability: "reply" }))) },
    {
      call: "with a key",
      ...(await withAuditFile((n) => ({ capability: "reply", idempotencyKey: `k${n}` }))),
    },
    { call: "with a limit", ...(await withAuditFile(() => ({ capability: "pay" }))) },
    {
      call: "plain, through a new Pawly that is never closed",
      ...(await forEachRequest(400, 1, () => ({ audit: AuditService.local(path) }))),
    },
  ]);
  printTable(
    "A call under cloud policy through a new Pawly that is never closed, 20 at a time",
    await onEachDatabase(async ({ cloud }) => [
      await forEachRequest(400, 20, () => ({ policy: PolicyService.cloud(cloud) })),
    ]),
  );
  printTable("A call with a limit that has count_failed: false", await onEachDatabase(afterFailures));
}
