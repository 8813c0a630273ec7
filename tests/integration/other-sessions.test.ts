// Other applications' sessions on the console's PostgreSQL server.
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { openServer } from "@/lib/db/server.ts";
import { cloudAgent, REPLY } from "../support/agent.ts";
import { setUpConsole } from "../support/api.ts";
import { databaseProxy } from "../support/database-proxy.ts";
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

  test("include one that was the console's until a pooler reset it and handed it on", async () => {
    const database = await freshDatabase();
    const wire = await databaseProxy(database);
    const db = await openServer(wire.url);
    onTestFinished(db.close);
    const [{ pid }] = await db.sql("SELECT pg_backend_pid() AS pid");
    await db.sql("DISCARD ALL");
    wire.deaden();
    await expect(db.sql("SELECT 1")).rejects.toThrow("no answer came");
    const observer = await connect(database);
    expect(await observer.rows("SELECT state FROM pg_stat_activity WHERE pid = $1", [pid])).toEqual([
      { state: "idle" },
    ]);
  });
});
