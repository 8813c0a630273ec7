// Several consoles on one PostgreSQL.
import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { passDeadlines } from "@/lib/actions/pass-deadlines.ts";
import { sealAllLedgers } from "@/lib/proof/seal-all.ts";
import { cloudAgent, REFUND, REPLY } from "../support/agent.ts";
import { apiClient, projectClient, setUpConsole } from "../support/api.ts";
import { startTestConsole } from "../support/console.ts";
import { databaseProxy } from "../support/database-proxy.ts";
import { freePorts } from "../support/free-ports.ts";
import { linesAt } from "../support/ledger.ts";
import { addChannel, LOOPBACK_ALLOWED, outboxAtRest } from "../support/notifications.ts";
import { AGENT, PAWPRINT } from "../support/pawprint.ts";
import { startProcess } from "../support/processes.ts";
import { roundRobin } from "../support/round-robin.ts";
import { freshDatabase, onPostgres, serverSettings } from "../support/storage.ts";
import { openStream } from "../support/team.ts";

async function start(databaseUrl: string) {
  const { platform, stop } = await startTestConsole({ ...serverSettings(databaseUrl), ...LOOPBACK_ALLOWED });
  onTestFinished(stop);
  return platform;
}

const through = (url: string, { token, id, apiKey }) => projectClient(url, token, id, apiKey);

/** A request that the console has begun to read. Its body is sent by `finish`. */
async function begun(url: string, token: string) {
  const headers = { authorization: `Bearer ${token}`, expect: "100-continue" };
  const sent = request(url, { method: "POST", headers });
  const answer = once(sent, "response").then(async ([response]) => [
    response.statusCode,
    await json(response),
  ]);
  await once(sent, "continue");
  return { finish: (body: object) => sent.end(JSON.stringify(body)) && answer };
}

describe.runIf(onPostgres)("several instances", () => {
  test("expire a review, tell a webhook of it and keep a checkpoint, each once", async () => {
    const database = await freshDatabase();
    const platforms = await Promise.all([1, 2, 3].map(() => start(database)));
    const [{ db, localUrl }] = platforms;
    const project = await setUpConsole(localUrl);
    const channel = await addChannel(project, "webhook", { events: ["action.decided", "ledger.checkpoint"] });
    const { pawly } = cloudAgent(project, { pawprint: `${PAWPRINT}review: { expires_after: 1s }` });
    const asked = await Promise.all(
      Array.from({ length: 20 }, (_, n) => pawly.execute({ ...REFUND, args: { n } })),
    );
    const ids = asked.map(({ actionId }) => actionId).sort();

    // Left to their timers, the instances would seldom meet.
    const together = (job) => Promise.all(platforms.map(job));
    await expect.poll(() => together(passDeadlines).then(project.reviews), { interval: 1 }).toEqual([]);
    await db.sql("UPDATE ledger_checkpoints SET kept_at = kept_at - interval '10 minutes'");
    await together(sealAllLedgers);
    await outboxAtRest(platforms[0], project);

    const records = (await linesAt(project, "/ledger/export")).map((line) => JSON.parse(line));
    const expired = records.filter(({ type }) => type === "expired");
    expect(expired.map(({ action_id }) => action_id).sort()).toEqual(ids);
    const sent = (wanted) => channel.events().flatMap(({ type, data }) => (type === wanted ? data : []));
    const decided = sent("action.decided").map(({ action_id }) => action_id);
    expect(decided.sort()).toEqual(ids);
    const { items } = await project.api.ok("GET", `${project.path}/ledger/checkpoints`);
    for (const checkpoints of [items, sent("ledger.checkpoint")]) {
      const sizes = checkpoints.map(({ size }) => size);
      expect(sizes).toContain(records.length - 1);
      expect(sizes).toEqual([...new Set(sizes)]);
    }
  });

  test("on SIGTERM one finishes its requests and ends those it holds, and its agents go on at the other", async () => {
    const database = await freshDatabase();
    const [port] = await freePorts(1);
    const env = { ...serverSettings(database), PORT: port, NODE_ENV: "production" };
    const leaving = startProcess(["dist/server.js"], env);
    const staying = await start(database);
    while (!(await leaving.nextLine()).includes("Pawly is ready"));
    const url = `http://127.0.0.1:${port}`;
    const project = await setUpConsole(staying.localUrl);
    const balancer = await roundRobin();
    onTestFinished(balancer.close);
    balancer.targets.push(url);

    const { pawly, runs } = cloudAgent(through(balancer.url, project));
    const waiting = pawly.execute({ ...REFUND, waitMs: 30_000 });
    await expect.poll(project.reviews).toHaveLength(1);
    const [{ action_id }] = await project.reviews();
    const decision = await begun(`${url}${project.path}/reviews/${action_id}/decision`, project.token);
    const work = { agent: AGENT, skip: [action_id], limit: 1, hold_ms: 25_000 };
    const held = (await begun(`${url}/v1/agent/work`, project.apiKey)).finish(work);
    const stream = await openStream(url, project.token);
    balancer.targets.push(staying.localUrl);

    const exited = leaving.kill("SIGTERM");
    await stream.end;
    expect(await held).toEqual([200, { actions: [] }]);
    await expect(apiClient(url).ok("GET", "/healthz")).rejects.toThrow();
    expect(await decision.finish({ decision: "approve" })).toMatchObject([200, { status: "approved" }]);
    expect(await exited).toBe(0);
    expect((await waiting).status).toBe("completed");
    expect(runs).toHaveLength(1);
  });
});

describe.runIf(onPostgres)("on a rough way to PostgreSQL", () => {
  async function rough() {
    const quiet = vi.spyOn(console, "error").mockImplementation(() => {});
    onTestFinished(() => quiet.mockRestore());
    const database = await freshDatabase();
    const wire = await databaseProxy(database);
    const platform = await start(wire.url);
    return { database, wire, platform, project: await setUpConsole(platform.localUrl) };
  }

  test("a commit whose answer is lost is made once, is not called refused, and wakes who waits for it", async () => {
    const { wire, project } = await rough();
    // Shorter than a held request, whose end would wake it too.
    const waiting = cloudAgent(project).pawly.execute({ ...REFUND, waitMs: 20_000 });
    await expect.poll(project.reviews).toHaveLength(1);
    const [{ action_id: actionId }] = await project.reviews();
    const commenting = Array.from({ length: 8 }, (_, n) => `Comment ${n}`);
    let commits = 0;
    // The first is slow, so that the others share the second.
    wire.losesAnswer = () => ++commits === 2 || (commits === 1 && sleep(500, false));
    const path = `${project.path}/reviews/${actionId}/comments`;
    const answers = await Promise.all(commenting.map((text) => project.api.send("POST", path, { text })));
    expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([200, 500]));
    expect((await project.receipt(actionId)).version).toBe(1 + commenting.length);

    // Until the agent has caught up with the comments.
    await sleep(300);
    commits = 1;
    expect((await project.decide(actionId, { decision: "approve" })).status).toBe(500);
    expect((await waiting).status).toBe("completed");
  });

  test("a late answer doesn't set back the clock of the next commit", async () => {
    const { wire, project } = await rough();
    const { pawly } = cloudAgent(project);
    for (let n = 0; n < 3; n++) await pawly.execute(REPLY);
    await pawly.flush();
    let commits = 0;
    wire.losesAnswer = () => ++commits === 1 && sleep(1_500, false);
    await pawly.execute(REPLY);
    const asked = Date.now();
    const { actionId } = await pawly.execute(REPLY);
    expect(Date.parse((await project.receipt(actionId)).created_at)).toBeGreaterThan(asked - 1_000);
  });

  test("dead connections are replaced and let go of their locks, while a slow query is left to finish", async () => {
    const { database, wire, platform, project } = await rough();
    const other = await start(database);
    const slow = other.db.sql("SELECT pg_sleep(6)::text AS slept");
    const stuck = platform.db.transaction(async ({ sql }) => {
      await sql("SELECT version::text FROM ledger_heads FOR UPDATE");
      wire.deaden();
      await sql("SELECT 1");
    });
    await expect(stuck).rejects.toThrow("no answer came");
    const { pawly } = cloudAgent(project, { cloud: { timeoutMs: 20_000 } });
    const waiting = pawly.execute({ ...REFUND, waitMs: 20_000 });
    const elsewhere = through(other.localUrl, project);
    await expect.poll(elsewhere.reviews).toHaveLength(1);
    await elsewhere.approve((await elsewhere.reviews())[0].action_id);
    expect((await waiting).status).toBe("completed");
    expect(await slow).toHaveLength(1);
  });
});
