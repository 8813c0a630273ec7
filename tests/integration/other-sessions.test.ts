// Other applications' sessions on the console's PostgreSQL server.
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { cloudAgent, REPLY } from "../support/agent.ts";
import { setUpConsole } from "../support/api.ts";
import { connect, startOn } from "../support/shared-database.ts";
import { freshDatabase, onPostgres } from "../support/storage.ts";

describe.runIf(onPostgres)("other applications' sessions", () => {
  test("outlive a call that waits for a lock, in this database and in others", async () => {
    const database = await freshDatabase();
    const project = await setUpConsole((await startOn(database)).platform.localUrl);
    const [idle, elsewhere, holder] = await Promise.all(
      [database, await freshDatabase(), database].map(connect),
    );
    await elsewhere.query("BEGIN; CREATE TABLE unfinished ()");
    await holder.query("BEGIN; SELECT FROM ledger_heads FOR UPDATE");

    const calling = cloudAgent(project, { cloud: { timeoutMs: 30_000 } }).pawly.execute(REPLY);
    await sleep(6_000);
    await holder.query("COMMIT");
    expect((await calling).status).toBe("completed");
    expect(await idle.rows("SELECT 1 AS alive")).toEqual([{ alive: 1 }]);
    expect(await elsewhere.rows("SELECT * FROM unfinished")).toEqual([]);
  });
});
