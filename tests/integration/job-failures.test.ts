// A failure in one project's background work, or around a commit, stays where it is.
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { commit } from "@/lib/actions/commit.ts";
import { isLostConnection } from "@/lib/db/database.ts";
import { topics } from "@/lib/db/signals.ts";
import { applyRetention } from "@/lib/erasure/apply-retention.ts";
import { gatherAllBuckets } from "@/lib/overview/gather-buckets.ts";
import { sealAllLedgers } from "@/lib/proof/seal-all.ts";
import { indexAllProjects } from "@/lib/search/index/index-ledger.ts";
import { mergeSegments } from "@/lib/search/index/merge-segments.ts";
import { comment } from "@/sdk/src/core/action/comment.ts";
import { cloudAgent, REFUND, REPLY } from "../support/agent.ts";
import { addProject } from "../support/api.ts";
import { useConsole } from "../support/console.ts";
import { databaseProxy } from "../support/database-proxy.ts";
import { PAWPRINT } from "../support/pawprint.ts";
import { startOn } from "../support/shared-database.ts";
import { freshDatabase, onPostgres } from "../support/storage.ts";

const world = useConsole(undefined, { alone: true });
const quietLog = () => vi.spyOn(console, "error").mockImplementation(() => {});

/** The database refuses every write of this project's rows in this table. */
async function refuseWrites(table: string, projectId: string, column = "project_id") {
  const { db } = world.platform;
  await db.script(`ALTER TABLE ${table} ADD CONSTRAINT broken CHECK (${column} <> '${projectId}') NOT VALID`);
  onTestFinished(() => db.script(`ALTER TABLE ${table} DROP CONSTRAINT broken`));
}

/** The broken one is between the others, whichever way a job goes through them. */
async function threeProjects() {
  const all = [world.project, await addProject(world.project), await addProject(world.project)];
  return { all, broken: all[1], healthy: [all[0], all[2]] };
}

describe("one project's error leaves the others'", () => {
  test("retention going", async () => {
    const logged = quietLog();
    const { all, broken } = await threeProjects();
    const ids = [];
    for (const project of all) {
      const { pawly } = cloudAgent(project);
      ids.push((await pawly.execute(REPLY)).actionId);
      await pawly.flush();
      await project.api.ok("PUT", `${project.path}/retention`, { days: 1 });
    }
    await refuseWrites("actions", broken.id);
    const now = Date.now;
    const clock = vi.spyOn(Date, "now").mockImplementation(() => now() + 48 * 3_600_000);
    await applyRetention(world.platform).finally(() => clock.mockRestore());
    const receipts = await Promise.all(all.map((project, n) => project.receipt(ids[n])));
    expect(receipts.map(({ erased }) => erased?.reason)).toEqual(["retention", undefined, "retention"]);
    expect(logged.mock.calls.join()).toMatch(new RegExp(`Applying retention failed.*${broken.id}`));
  });

  test.each([
    ["sealing", sealAllLedgers, "ledger_trees", "ledger_id", "size"],
    ["indexing", indexAllProjects, "search_cursors", "project_id", "indexed"],
    ["gathering of limits", gatherAllBuckets, "limit_bucket_cursors", "project_id", "position"],
  ])("%s going", async (_, job, table, column, progress) => {
    quietLog();
    const { all, broken, healthy } = await threeProjects();
    await refuseWrites(table, broken.id, column);
    for (const project of all) await cloudAgent(project).pawly.execute(REFUND);
    await job(world.platform);
    const done = await world.platform.db.sql(`SELECT h.project_id AS id FROM ledger_heads h
      JOIN ${table} t ON t.${column} = h.project_id AND t.${progress} = h.size`);
    expect(all.filter(({ id }) => done.some((row) => row.id === id))).toEqual(healthy);
  });

  test("merging going", async () => {
    quietLog();
    const { db } = world.platform;
    const { all, broken, healthy } = await threeProjects();
    for (const project of all) await cloudAgent(project).pawly.execute(REFUND);
    await indexAllProjects(world.platform);
    await db.script(`BEGIN; UPDATE search_segments SET erased_at = now() - interval '1 minute';
      ALTER TABLE search_segments ADD CONSTRAINT broken CHECK (project_id <> '${broken.id}') NOT VALID; COMMIT`);
    onTestFinished(() => db.script("ALTER TABLE search_segments DROP CONSTRAINT broken"));
    await mergeSegments(world.platform);
    const left = await db.sql("SELECT project_id FROM search_segments WHERE live AND erased_at IS NOT NULL");
    expect(all.filter(({ id }) => !left.some((row) => row.project_id === id))).toEqual(healthy);
  });

  test("deadlines passing, however many of its own are due", async () => {
    quietLog();
    const { db } = world.platform;
    const { broken, healthy } = await threeProjects();
    const { pawly } = cloudAgent(broken);
    await Promise.all(Array.from({ length: 500 }, (_, n) => pawly.execute({ ...REFUND, args: { n } })));
    await db.script(`UPDATE actions SET deadline = 1, state = 'damaged' WHERE project_id = '${broken.id}'`);
    onTestFinished(() => db.script(`UPDATE actions SET deadline = NULL WHERE project_id = '${broken.id}'`));
    await cloudAgent(healthy[0], { pawprint: `${PAWPRINT}review: { expires_after: 1s }` }).pawly.execute(
      REFUND,
    );
    const statuses = () => db.sql("SELECT status FROM actions WHERE project_id = $1", [healthy[0].id]);
    await expect.poll(statuses, { timeout: 45_000 }).toEqual([{ status: "expired" }]);
  });
});

test("an error after a commit neither repeats its jobs nor fails them", async () => {
  quietLog();
  const { project, platform } = world;
  const { actionId } = await cloudAgent(project).pawly.execute(REFUND);
  onTestFinished(
    platform.signals.listen([topics.action(actionId)], () => {
      throw new Error("A listener failed.");
    }),
  );
  const run = ({ book }) => comment(book, book.find(actionId), { id: "u", name: "U" }, "Once").status;
  const jobs = Array.from({ length: 5 }, () =>
    commit(platform, project.id, { needs: { ids: [actionId] }, run }),
  );
  expect(await Promise.all(jobs)).toEqual(Array(5).fill("pending"));
  expect((await project.receipt(actionId)).version).toBe(6);
});

test.runIf(onPostgres).each([false, true])(
  "a write whose answer is lost (by a reset: %s) is known for that, in a transaction too",
  async (resets) => {
    quietLog();
    const wire = Object.assign(await databaseProxy(await freshDatabase()), {
      resets,
      losesAnswer: () => true,
    });
    const { db } = (await startOn(wire.url)).platform;
    const write = ({ sql }) =>
      sql(`INSERT INTO organisations (id) VALUES ('"source":"console"' || random())`);
    const errors = [
      await write(db).catch((error) => error),
      await db.transaction(write).catch((error) => error),
    ];
    expect(await db.sql("SELECT id FROM organisations")).toHaveLength(2);
    expect(errors.map(isLostConnection), errors.join()).toEqual([true, true]);
  },
);
