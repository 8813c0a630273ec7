import { once } from "node:events";
import { request } from "node:http";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { commit } from "@/lib/actions/commit.ts";
import { cloudAgent, REFUND, REPLY } from "../support/agent.ts";
import { addProject } from "../support/api.ts";
import { useConsole } from "../support/console.ts";
import { AGENT, PAWPRINT } from "../support/pawprint.ts";
import { faultyProxy } from "../support/proxy.ts";

const METRICS_TOKEN = "a token for the metrics".replaceAll(" ", "-");
const world = useConsole(() => ({ PAWLY_METRICS_TOKEN: METRICS_TOKEN }), { alone: true });

function configure(settings) {
  const before = { ...world.platform.config };
  Object.assign(world.platform.config, settings);
  onTestFinished(() => void Object.assign(world.platform.config, before));
}

const send = ({ url, apiKey }, padding = "", headers = {}) =>
  fetch(`${url}/v1/agent/commands`, {
    method: "POST",
    headers: { authorization: `Bearer ${apiKey}`, ...headers },
    body: JSON.stringify({ agent: AGENT, commands: [] }) + padding,
  });

/** With a limit of 10 a second, this uses the burst of 50 and leaves a debt of so many seconds. */
const overdraw = (seconds) => send(world.project, " ".repeat((49 + 10 * seconds) * 16 * 1024));

describe("a key's rate limit", () => {
  test("answers 429 with the time to wait, counts a body by its size, and spares other keys", async () => {
    const other = await addProject(world.project);
    configure({ rateLimit: 10 });
    expect((await overdraw(20)).status).toBe(200);
    const refused = await send(world.project);
    expect([refused.status, (await refused.json()).error.code]).toEqual([429, "rate_limited"]);
    expect(Number(refused.headers.get("retry-after"))).toBeGreaterThan(15);
    expect((await send(other)).status).toBe(200);
  });

  test("is waited out by a call that has the time, which asks only once meanwhile", async () => {
    const proxy = await faultyProxy(world.project.url);
    const { pawly, runs } = cloudAgent(
      { ...world.project, url: proxy.url },
      { cloud: { timeoutMs: 30_000 } },
    );
    configure({ rateLimit: 10 });
    await overdraw(1.5);
    expect((await pawly.execute(REPLY)).status).toBe("completed");
    expect(runs).toHaveLength(1);
    // Refused, asked for its Pawprint, and answered.
    expect(proxy.bodies.filter((body) => body.endsWith('"commands":[]}')).length).toBeLessThanOrEqual(3);
  });

  test("blocks a call that hasn't, and no request is sent before the time is up", async () => {
    const proxy = await faultyProxy(world.project.url);
    const { pawly, runs } = cloudAgent({ ...world.project, url: proxy.url });
    configure({ rateLimit: 10 });
    await overdraw(30);
    for (let call = 0; call < 5; call++)
      expect(await pawly.execute(REPLY)).toMatchObject({
        status: "blocked",
        error: { code: "rate_limited" },
      });
    expect([runs.length, proxy.bodies.length]).toEqual([0, 1]);
  });
});

test("a key may have 64 MB of bodies under way, and gets the room back", async () => {
  const headers = { authorization: `Bearer ${world.project.apiKey}`, "content-length": 8 * 2 ** 20 };
  const stalled = Array.from({ length: 9 }, () =>
    request(`${world.project.url}/v1/agent/commands`, { method: "POST", headers }).on("error", () => {}),
  );
  for (const each of stalled) each.write("{");
  const [refused] = await Promise.race(stalled.map((each) => once(each, "response")));
  expect([refused.statusCode, (await send(world.project)).status]).toEqual([429, 429]);
  for (const each of stalled) each.destroy();
  await expect.poll(async () => (await send(world.project)).status).toBe(200);
});

test("a full spool blocks new calls, drops no record, and lets them go on once it is delivered", async () => {
  const proxy = await faultyProxy(world.project.url);
  const pawprint = PAWPRINT.replace("lookup_order,", "{ name: lookup_order, read_only: true },");
  const cloud = { maxSpoolMb: 0.005, timeoutMs: 50_000 };
  const { pawly, runs } = cloudAgent({ ...world.project, url: proxy.url }, { cloud, pawprint });
  const lookUp = () => pawly.execute({ capability: "lookup_order", args: { order_id: "A-1" } });
  await lookUp();
  proxy.fault = (_body, path) => (path.endsWith("commands") ? "error" : undefined);
  let last;
  while ((last = await lookUp()).status === "completed") expect(runs.length).toBeLessThan(50);
  expect(last.error.message).toContain("0.005 MB");
  expect((await pawly.execute(REPLY)).error.code).toBe("spool_full");

  proxy.fault = () => undefined;
  await expect.poll(() => pawly.flush()).toBe(true);
  expect(await world.project.search("status:completed")).toHaveLength(runs.length);
  expect((await pawly.execute(REPLY)).status).toBe("completed");
});

test("a backlog of calls holds up neither its project's reviewers nor another project", async () => {
  const other = await addProject(world.project);
  const asked = [world.project, other].map((project) => cloudAgent(project).pawly.execute(REFUND));
  const [own, others] = await Promise.all(asked);
  let decided = false;
  let done = 0;
  // Each fills a commit of its own, and is slow for as long as the decisions are waited for.
  const job = {
    needs: { ids: Array(2_000).fill("act_none") },
    run: () => new Promise((resolve) => setTimeout(resolve, decided ? 0 : 100)),
  };
  const backlog = Array.from({ length: 300 }, () =>
    commit(world.platform, world.project.id, job).then(() => done++),
  );
  await Promise.all([world.project.approve(own.actionId), other.approve(others.actionId)]);
  expect(done).toBeLessThan(300);
  decided = true;
  await Promise.all(backlog);
});

describe("the log", () => {
  test("has a line for each request, with its id and nothing that was sent", async () => {
    const lines = [];
    vi.spyOn(console, "log").mockImplementation((line) => lines.push(JSON.parse(line)));
    onTestFinished(() => vi.restoreAllMocks());
    configure({ logRequests: true });
    const id = (await send(world.project)).headers.get("x-request-id");
    await send(world.project, "", { "x-request-id": "from-the-proxy" });
    await send(world.project, "", { "x-request-id": '"}{' });
    await world.project.search("hunter2");
    await expect.poll(() => lines).toHaveLength(4);
    expect(lines[0]).toMatchObject({ request_id: id, route: "/v1/agent/commands", status: 200 });
    expect(lines.map(({ request_id }) => request_id.slice(0, 4))).toEqual(["req_", "from", "req_", "req_"]);
    for (const secret of [world.project.apiKey, world.project.token, "hunter2"])
      expect(JSON.stringify(lines)).not.toContain(secret);
  });

  test("has a fault's cause under the id that its answer names", async () => {
    const logged = vi.spyOn(console, "error").mockImplementation(() => {});
    vi.spyOn(world.platform.db, "transaction").mockRejectedValue(new Error("The disk is gone."));
    onTestFinished(() => vi.restoreAllMocks());
    const { body } = await world.project.api.send("POST", `${world.project.path}/keys`, { name: "New" });
    const line = logged.mock.calls.map(([text]) => JSON.parse(text)).find(({ request_id }) => request_id);
    expect(line).toMatchObject({ level: "error", error: expect.stringContaining("The disk is gone.") });
    expect(body.error.message).toContain(line.request_id);
    expect(body.error.message).not.toContain("disk");
  });
});

test("metrics need their token, and count what happened", async () => {
  const read = (token) =>
    fetch(`${world.project.url}/metrics`, { headers: { authorization: `Bearer ${token}` } });
  for (const token of ["", "wrong", world.project.token]) expect((await read(token)).status).toBe(401);
  await cloudAgent(world.project).pawly.execute(REFUND);
  const text = await (await read(METRICS_TOKEN)).text();
  expect(text).toContain(`pawly_waiting_actions{project="${world.project.id}",status="pending"} 1`);
  expect(text).toMatch(/^pawly_action_events_total\{type="review_requested"\} [1-9]/m);
  expect(text).toMatch(
    /^pawly_request_seconds_count\{method="POST",route="\/v1\/agent\/commands",status="200"\} [1-9]/m,
  );
});
