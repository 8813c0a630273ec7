import { describe, expect, test, vi } from "vitest";
import { migrate } from "@/lib/db/migrate.ts";
import { migrationsFolder } from "@/lib/db/migration-files.ts";
import { applyRetention } from "@/lib/erasure/apply-retention.ts";
import { cloudAgent, REFUND, REPLY } from "../support/agent.ts";
import { apiClient } from "../support/api.ts";
import { dumpDatabase, useConsole } from "../support/console.ts";
import { linesAt, verify } from "../support/ledger.ts";
import { AGENT, PAWPRINT } from "../support/pawprint.ts";
import { ROOT } from "../support/storage.ts";

const world = useConsole();
const token = "t".repeat(16);
const send = (method, path, body?) => world.project.api.send(method, world.project.path + path, body);
const command = async (one) => {
  const { url, apiKey } = world.project;
  return (await apiClient(url, apiKey).ok("POST", "/v1/agent/commands", { agent: AGENT, commands: [one] }))
    .replies[0];
};

async function sweepTwoDaysLater() {
  await send("PUT", "/retention", { days: 1 });
  const now = Date.now;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => now() + 48 * 3_600_000);
  await applyRetention(world.platform).finally(() => clock.mockRestore());
}

describe("retention of an action that is in doubt", () => {
  const call = { ...REFUND, args: { order_id: "heron41x" }, idempotencyKey: "once" };

  /** Approved, so that it has a working copy too, and claimed by a caller that never came back. */
  async function inDoubt() {
    const { project } = world;
    await project.publish(AGENT, PAWPRINT);
    const { actionId } = await cloudAgent(project).pawly.execute(call);
    await project.approve(actionId);
    await command({ op: "claim", action_id: actionId, revision: 1, token, lease_ms: 1_000 });
    await expect.poll(() => project.status(actionId)).toBe("in_doubt");
    return actionId;
  }

  test("erases it, and nothing that comes later runs it or spoils its proof", async () => {
    const { project, platform } = world;
    const action_id = await inDoubt();
    expect(await project.reviews()).toHaveLength(1);
    await sweepTwoDaysLater();
    await expect.poll(() => dumpDatabase(platform)).not.toContain("heron41x");
    const { version, ...receipt } = await project.receipt(action_id);
    expect(receipt).toMatchObject({ status: "in_doubt", args: {}, erased: { reason: "retention" } });

    const because = { code: "console_unreachable", message: "No reply came." };
    expect(await command({ op: "abandon", action_id, token, because })).toEqual({});
    expect(await command({ op: "finish", action_id, token, outcome: { status: "completed" } })).toEqual({});
    expect(await command({ op: "renew", action_id, token })).toEqual({});
    for (const [path, body] of [
      [`/reviews/${action_id}/settlement`, { happened: false }],
      [`/reviews/${action_id}/comments`, { text: "Did it?" }],
    ])
      expect((await send("POST", path, body)).body.error.message).toContain("erased");
    const { pawly, runs } = cloudAgent(project);
    expect(await pawly.execute(call)).toMatchObject({ status: "in_doubt", actionId: action_id });
    expect([(await pawly.resume(action_id)).status, runs]).toEqual(["in_doubt", []]);

    expect(await project.receipt(action_id)).toMatchObject({ version, status: "in_doubt" });
    expect(await project.reviews()).toEqual([]);
    expect(await project.search("status:in_doubt")).toHaveLength(1);
    expect((await send("GET", `/reviews/${action_id}`)).status).toBe(200);
    for (const path of ["/ledger/export", `/receipts/${action_id}/proof`])
      expect(await verify(await linesAt(project, path))).toMatchObject({ exitCode: 0 });
  });

  test("reaches one that an earlier version passed over", async () => {
    const { project, platform } = world;
    const actionId = await inDoubt();
    await cloudAgent(project).pawly.execute(REPLY);
    await send("PUT", "/retention", { days: 1 });
    await platform.db.script(`DELETE FROM schema_migrations WHERE name = '0016_retention_in_doubt';
      UPDATE retentions r SET swept = (SELECT size FROM ledger_heads WHERE project_id = r.project_id)`);
    await migrate(platform.db, migrationsFolder(ROOT));
    await sweepTwoDaysLater();
    expect((await project.receipt(actionId)).erased).toMatchObject({ reason: "retention" });
  });
});
