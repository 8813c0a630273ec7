import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { loadUsage } from "@/lib/actions/load-usage.ts";
import { migrate } from "@/lib/db/migrate.ts";
import { migrationsFolder } from "@/lib/db/migration-files.ts";
import { gatherBuckets } from "@/lib/overview/gather-buckets.ts";
import { pruneUses } from "@/lib/overview/prune-uses.ts";
import { cloudAgent } from "../support/agent.ts";
import { olderDatabase, useConsole } from "../support/console.ts";
import { freshSettings, ROOT } from "../support/storage.ts";

const world = useConsole();
const HOUR_MS = 3_600_000;

const limited = (limit) => `id: a\ndefault: auto\nlimits: [{ name: n, sum: args.amount, ${limit} }]`;
const pay = (amount, more = {}) => ({ capability: "pay", args: { amount, ...more } });
const skills = {
  pay: ({ fails, ms }) => sleep(ms ?? 0).then(() => (fails ? Promise.reject(new Error("No")) : "paid")),
};
const agent = (limit) => cloudAgent(world.project, { pawprint: limited(limit), skills }).pawly;

async function ownBucket() {
  await gatherBuckets(world.platform, world.project.id);
  return world.platform.db.prisma.limitBucket.findFirstOrThrow({ where: { projectId: world.project.id } });
}

async function used(sql, bucket, since) {
  return [...(await loadUsage(sql, [{ bucket, since }])).values()][0];
}

test("failures that end in any order give back exactly their share, in every window", async () => {
  const pawly = agent("max: 1000000, window: 1h, count_failed: false");
  const calls = Array.from({ length: 300 }, (_, n) => pay(n + 1, { fails: n % 3 > 0, ms: (n * 37) % 200 }));
  await Promise.all(calls.map((call, n) => sleep(n).then(() => pawly.execute(call))));
  await pawly.flush();
  const { db } = world.platform;
  const { bucket } = await ownBucket();
  const uses = await db.prisma.limitUse.findMany({ where: { bucket } });
  const kept = uses.filter(({ amount }) => !calls[Number(amount) - 1].args.fails);
  expect(await used(db.sql, bucket, 0)).toBe(14_950);
  for (const since of new Set(uses.map(({ at }) => at))) {
    expect(await used(db.sql, bucket, since)).toBe(
      kept.reduce((sum, { at, amount }) => sum + (at > since ? Number(amount) : 0), 0),
    );
  }
  expect((await pawly.execute(pay(1_000_000 - 14_950))).status).toBe("completed");
  expect((await pawly.execute(pay(1))).status).toBe("blocked");
});

test("uses past their window are pruned by themselves, and still count when it is lengthened or removed", async () => {
  const short = agent("max: 1000, window: 1s, count_failed: false");
  await Promise.all(Array.from({ length: 300 }, (_, n) => short.execute(pay(1, { fails: n % 3 === 0 }))));
  const { bucket } = await ownBucket();
  const rows = () => world.platform.db.prisma.limitUse.count({ where: { bucket } });
  await expect.poll(rows, { timeout: 40_000 }).toBeLessThan(20);
  for (const limit of ["max: 200, window: 1h", "max: 200"])
    expect((await agent(limit).execute(pay(1))).error.message).toContain("200 is used");
  expect((await short.execute(pay(1000))).status).toBe("completed");
});

test("pruning leaves the longer of two Pawprints' windows exact, and a lengthened one never too low", async () => {
  await world.project.api.ok("PUT", `${world.project.path}/pawprints/a`, {
    source: limited("max: 9, window: 1m"),
  });
  await agent("max: 9, window: 1h").execute(pay(1));
  const { bucket, at: now } = await ownBucket();
  const { db } = world.platform;
  // One use every 30 seconds for a week, and every third was given back.
  const times = Array.from({ length: 20_000 }, (_, n) => now - (20_000 - n) * 30_000);
  await db.prisma.limitUse.deleteMany({ where: { bucket } });
  await db.prisma.limitUse.createMany({
    data: times.map((at, n) => ({ bucket, at, seq: n, amount: 1, total: n + 1 })),
  });
  await db.prisma.limitRefund.createMany({
    data: times.filter((_, n) => n % 3 === 0).map((at, n) => ({ bucket, at, total: n + 1 })),
  });
  await db.prisma.limitBucket.update({ where: { bucket }, data: { pruneAt: 0 } });
  await pruneUses(world.platform, now);
  await expect.poll(() => db.prisma.limitUse.count({ where: { bucket } })).toBeLessThan(300);
  expect(await db.prisma.limitRefund.count({ where: { bucket } })).toBeLessThan(300);

  const truth = (windowMs) => times.filter((at, n) => at > now - windowMs && n % 3 > 0).length;
  for (const windowMs of [60_000, HOUR_MS / 2, HOUR_MS, 1_000 * HOUR_MS])
    expect(await used(db.sql, bucket, now - windowMs)).toBe(truth(windowMs));
  for (let windowMs = 2 * HOUR_MS; windowMs < 160 * HOUR_MS; windowMs = Math.round(windowMs * 1.13)) {
    const counted = await used(db.sql, bucket, now - windowMs);
    expect(counted).toBeGreaterThanOrEqual(truth(windowMs));
    expect(counted).toBeLessThanOrEqual(truth(windowMs) * 1.11);
  }
});

test("the refunds of an earlier version still count", async () => {
  const db = await olderDatabase(await freshSettings(), "0015");
  onTestFinished(db.close);
  await db.script(`INSERT INTO limit_uses (bucket, at, seq, action_id, amount, total, refunded) VALUES
    ('b', 10, 1, 'a', 1, 1, true), ('b', 10, 2, 'b', 2, 3, true), ('b', 20, 3, 'c', 4, 7, false),
    ('b', 30, 4, 'd', 8, 15, true), ('b', 40, 5, 'e', 16, 31, false), ('c', 10, 6, 'f', 32, 32, true)`);
  await migrate(db, migrationsFolder(ROOT));
  const windows = [0, 10, 20, 30, 40].map((since) => used(db.sql, "b", since));
  expect(await Promise.all([...windows, used(db.sql, "c", 0)])).toEqual([20, 20, 16, 16, 0, 0]);
});
