import { describe, expect, test } from "vitest";
import { cloudAgent, REFUND, REPLY } from "../support/agent.ts";
import { apiClient } from "../support/api.ts";
import { useConsole } from "../support/console.ts";
import { AGENT, PAWPRINT } from "../support/pawprint.ts";

const world = useConsole();

const MEGABYTE = 1024 * 1024;
const nested = (depth) => Array.from({ length: depth - 1 }).reduce((inner) => ({ a: inner }), {});
const post = (body) =>
  apiClient(world.project.url, world.project.apiKey).send("POST", "/v1/agent/commands", body);
const proposal = (action_id, args) => ({
  op: "propose",
  action_id,
  token: "t".repeat(32),
  request: { call: { capability: "safe_reply", args } },
});

describe("over HTTP", () => {
  test.each([
    ["broken JSON", '{"agent": "a", "password": hunter2', 400, "invalid_json"],
    ["a body that is no object", "[]", 400, "invalid_request"],
    ["an agent with NUL", { agent: "a\0", commands: [] }, 400, "invalid_request"],
    ["a body over 8 MB", { agent: "a", commands: ["x".repeat(8 * MEGABYTE)] }, 413, "body_too_large"],
    [
      "a Pawprint under a false hash",
      { agent: AGENT, file: { hash: "0".repeat(64), source: PAWPRINT }, commands: [] },
      400,
      "invalid_request",
    ],
  ])("%s gets a clear error", async (_what, body, status, code) => {
    const answer = await post(body);
    expect(answer).toMatchObject({ status, body: { error: { code } } });
    expect(answer.body.error.message).not.toContain("hunter2");
  });

  test("a body over 8 MB is refused when it is streamed with no length, too", async () => {
    const body = new Blob(["x".repeat(9 * MEGABYTE)]).stream();
    const response = await fetch(`${world.project.url}/v1/setup`, { method: "POST", body, duplex: "half" });
    expect(response.status).toBe(413);
  });

  test("a byte-order mark is passed over, and bytes that aren't UTF-8 are refused", async () => {
    expect((await post('\uFEFF{"agent":"a","commands":[]}')).status).toBe(200);
    const body = Buffer.concat([Buffer.from('{"project":"caf'), Buffer.from([0xe9]), Buffer.from('"}')]);
    const response = await fetch(`${world.project.url}/v1/setup`, { method: "POST", body });
    expect((await response.json()).error.code).toBe("invalid_json");
  });

  test("a bad command gets its own error, and the rest of its batch is carried out", async () => {
    await world.project.publish(AGENT, PAWPRINT);
    const commands = [
      proposal("act_large", { text: "é".repeat(0.6 * MEGABYTE) }),
      proposal("act_deep", nested(65)),
      proposal("act_bottomless", "BOTTOMLESS"),
      proposal("act_list", []),
      { op: "approve", action_id: "act_1" },
      null,
      proposal("act_fine", nested(64)),
    ];
    const bottomless = `{"a":${"[".repeat(200_000)}${"]".repeat(200_000)}}`;
    const { body } = await post(
      JSON.stringify({ agent: AGENT, commands }).replace('"BOTTOMLESS"', bottomless),
    );
    expect(body.replies.map(({ error, granted }) => error?.code ?? granted)).toEqual([
      "arguments_too_large",
      "arguments_too_deep",
      "arguments_too_deep",
      "invalid_arguments",
      "invalid_request",
      "invalid_request",
      true,
    ]);
  });

  test.each([
    ["GET", "/v1/nothing", 404],
    ["GET", "/v1/projects/%00/reviews", 404],
    ["GET", "/v1/projects/%zz/reviews", 404],
    ["GET", "{project}/receipts/%00", 404],
    ["GET", "{project}/receipts?cursor=abc", 400],
    ["GET", "{project}/receipts?limit=0", 400],
    ["DELETE", "{project}/receipts", 405],
  ])("%s %s gets %i in the usual form", async (method, path, status) => {
    expect(await world.project.api.send(method, path.replace("{project}", world.project.path))).toEqual({
      status,
      body: { error: { code: expect.any(String), message: expect.any(String) } },
    });
  });
});

describe("through the SDK", () => {
  const cycle = {};
  cycle.self = cycle;

  test.each([
    ["over 1 MB", { text: "x".repeat(MEGABYTE) }, "1 MB"],
    ["nested past 64", nested(65), "64"],
    ["with a cycle", cycle, "contains itself"],
    ["with a BigInt", { order: { id: 1n } }, "args.order.id"],
    ["with NaN", { amount: NaN }, "args.amount"],
    ["with a Map", { items: new Map() }, "Map"],
    ["that are a list", [1], "object"],
  ])("arguments %s are blocked with the cause, and recorded", async (_what, args, cause) => {
    const { pawly, runs } = cloudAgent(world.project);
    const blocked = await pawly.execute({ ...REPLY, args });
    expect(blocked).toMatchObject({ status: "blocked", error: { message: expect.stringContaining(cause) } });
    await pawly.flush();
    expect(await world.project.status(blocked.actionId)).toBe("blocked");
    expect(runs).toEqual([]);
  });

  test("many calls just under 1 MB go out in several requests, and come back in several pages", async () => {
    const { pawly } = cloudAgent(world.project, { cloud: { timeoutMs: 30_000 } });
    const calls = Array.from({ length: 10 }, (_, n) => ({
      ...REFUND,
      args: { n, text: "退".repeat(340_000) },
    }));
    const results = await Promise.all(calls.map((call) => pawly.execute(call)));
    expect(results.map(({ status }) => status)).toEqual(calls.map(() => "needs_review"));
    const page = await world.project.api.ok("GET", `${world.project.path}/reviews`);
    expect(page).toMatchObject({
      total: 10,
      items: [{ args: calls[0].args }, { args: calls[1].args }],
      next_cursor: expect.any(String),
    });
  });

  test("NUL, lone surrogates, emoji and odd keys are stored, shown and run unchanged", async () => {
    const odd = "a\0b \ud800 \udfff 👩‍👩‍👧 \u202e \\u0000 '\"; --";
    const args = JSON.parse(
      `{"__proto__":{"x":1},"z":1,"a":1e21,${JSON.stringify(odd)}:${JSON.stringify([odd])}}`,
    );
    const call = {
      capability: "issue_refund",
      objective: odd,
      args,
      context: { odd },
      runId: odd,
      idempotencyKey: odd,
    };
    const { actionId } = await cloudAgent(world.project).pawly.execute(call);
    const [review] = await world.project.reviews();
    await world.project.approve(actionId, { note: odd });

    const { pawly, runs } = cloudAgent(world.project, { skills: {} });
    expect((await pawly.resume(actionId)).actionReceipt.review.note).toBe(odd);
    await pawly.flush();
    const [found] = await world.project.search("👩‍👩‍👧");
    for (const seen of [review, runs[0], found]) {
      expect(JSON.stringify([seen.args, seen.context])).toBe(JSON.stringify([args, { odd }]));
    }
    expect(found).toMatchObject({ objective: odd, run_id: odd, status: "completed" });
    expect((await pawly.execute({ capability: odd })).status).toBe("needs_review");
  });

  test.each([
    ["a BigInt", { total: 10n ** 30n }],
    ["a cycle", cycle],
    ["undefined", undefined],
    ["20 MB of text", "word ".repeat(4 * MEGABYTE)],
    ["a million items", Array.from({ length: 1_000_000 }, (_, n) => n)],
    ["NUL and a lone surrogate", "\0\ud800"],
  ])("a result with %s reaches the caller whole and the record bounded", async (_what, result) => {
    const { pawly } = cloudAgent(world.project, { skills: { safe_reply: () => result } });
    const done = await pawly.execute(REPLY);
    expect(Object.is(done.result, result)).toBe(true);
    await pawly.flush();
    const { status, outcome } = await world.project.receipt(done.actionId);
    expect(status).toBe("completed");
    expect(JSON.stringify(outcome).length).toBeLessThan(70_000);
  });

  test("a wrong key and an unknown action each say what is wrong", async () => {
    const { pawly } = cloudAgent({ url: world.project.url, apiKey: "not a key" });
    expect((await pawly.execute(REPLY)).error.code).toBe("invalid_key");
    for (const id of ["act_missing", "not an id"]) {
      expect(await cloudAgent(world.project).pawly.resume(id)).toMatchObject({
        status: "blocked",
        error: { message: expect.stringMatching(/action/) },
      });
    }
  });
});
