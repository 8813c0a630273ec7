import { describe, expect, it } from "vitest";
import { SkillService, type HttpWorkerOptions } from "../../src/index.ts";
import { agentWith, replying, serve, type Respond } from "./support.ts";

const TOKEN = "plain/words";
const CALL = { capability: "ship", args: { box: 7 }, context: { shop: "north" }, idempotencyKey: "k" };

async function workerThat(respond: Respond, options: Partial<HttpWorkerOptions> = {}) {
  const server = await serve(respond);
  const skills = SkillService.http({
    url: `${server.url}/run`,
    capabilities: ["ship"],
    token: TOKEN,
    ...options,
  });
  return { ...server, ...agentWith({ skills }) };
}

describe("SkillService.http", () => {
  it("posts the call once, with the token and the action's id", async () => {
    const { pawly, requests } = await workerThat(replying(200, { shipped: true }));
    const { result, actionId } = await pawly.execute({ ...CALL, objective: "send the box", confidence: 0.9 });
    await pawly.execute(CALL);
    expect(result).toEqual({ shipped: true });
    expect(requests).toHaveLength(1);
    expect(requests[0]?.headers).toMatchObject({
      authorization: `Bearer ${TOKEN}`,
      "idempotency-key": actionId,
    });
    expect(requests[0]?.body).toEqual({
      task: "send the box",
      action: "ship",
      confidence: 0.9,
      metadata: { action_id: actionId, args: CALL.args, context: CALL.context },
    });
  });

  it.each<[string, Respond, string]>([
    ["text", replying(200, "done"), "completed"],
    ["no content", replying(204), "completed"],
    ["a refusal", replying(422, { message: "No such box" }), "failed"],
    ["an error", replying(500), "failed"],
    ["a redirect", (response) => response.writeHead(307, { location: "/other" }).end(), "failed"],
    ["a proxy's timeout", replying(504), "in_doubt"],
    ["a dropped connection", (response) => response.destroy(), "in_doubt"],
    ["half a reply", (response) => response.write("{", () => response.destroy()), "in_doubt"],
    ["too long a reply", replying(200, "x".repeat(2000)), "in_doubt"],
  ])("takes %s for what it is, and never sends again", async (_, respond, status) => {
    const { pawly, requests } = await workerThat(respond, { maxResponseBytes: 1000 });
    expect((await pawly.execute(CALL)).status).toBe(status);
    expect((await pawly.execute(CALL)).status).toBe(status);
    expect(requests).toHaveLength(1);
  });

  it("is in doubt when its own time limit or the call's passes", async () => {
    const own = await workerThat(() => {}, { timeoutMs: 500 });
    expect((await own.pawly.execute(CALL)).error).toEqual({
      code: "in_doubt",
      message: expect.stringContaining("500 ms"),
    });
    const calls = await workerThat(() => {});
    expect(
      (await calls.pawly.execute({ ...CALL, idempotencyKey: "other", constraints: { timeout_seconds: 0.5 } }))
        .status,
    ).toBe("in_doubt");
  });

  it("fails plainly when nothing was sent", async () => {
    const { pawly, stop } = await workerThat(replying(200));
    await stop();
    const { status, error } = await pawly.execute(CALL);
    expect([status, error?.message]).toEqual(["failed", expect.stringContaining("Nothing was sent")]);
  });

  it.each([
    [200, '{"seen": "plain\\/words", "plain/words": 1}'],
    [401, `Who is ${TOKEN}?`],
  ])("keeps an echoed token out of a %i", async (status, body) => {
    const { pawly, events } = await workerThat(replying(status, body));
    const written = JSON.stringify([await pawly.execute(CALL), events]);
    expect(written).toContain("[secret:token]");
    expect(written).not.toContain(TOKEN);
  });

  it("sends nothing to an unhealthy worker, and leaves the key unused", async () => {
    let health = 503;
    const respond: Respond = (response, { url }) =>
      response.writeHead(url === "/health" ? health : 200).end();
    const { pawly, requests } = await workerThat(respond, { healthUrl: "/health" });
    const { status, error } = await pawly.execute(CALL);
    expect([status, error?.message]).toEqual(["blocked", expect.stringMatching(/health check.*503/)]);
    health = 200;
    expect((await pawly.execute(CALL)).status).toBe("completed");
    expect(requests.map(({ path }) => path)).toEqual(["/health", "/health", "/run"]);
  });

  it("gives the token to no other origin", async () => {
    const monitor = await serve(replying(200));
    await (await workerThat(replying(200), { healthUrl: monitor.url })).pawly.execute(CALL);
    expect(monitor.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });

  it.each([
    [{ url: "worker:8080" }, /http:\/\//],
    [{ url: "http://ada:secret@127.0.0.1" }, /Pass `token`/],
    [{ token: "two\nlines" }, /^The token is empty, or/],
    [{ capabilities: [] }, /capabilities must list/],
    [{ timeoutMs: 0 }, /timeoutMs/],
  ])("refuses the options %j", async (options, message) => {
    await expect(workerThat(replying(200), options)).rejects.toThrow(message);
  });
});
