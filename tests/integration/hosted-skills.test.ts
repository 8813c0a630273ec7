import { describe, expect, onTestFinished, test, vi } from "vitest";
import { apiClient } from "../support/api.ts";
import { dumpDatabase, startTestConsole, useConsole } from "../support/console.ts";
import { LOOPBACK_ALLOWED } from "../support/notifications.ts";
import { AGENT } from "../support/pawprint.ts";
import { faultyProxy } from "../support/proxy.ts";
import { CREDENTIAL, hostedWorld, refund, skilledAgent } from "../support/skills.ts";
import { onPostgres } from "../support/storage.ts";

const world = useConsole(() => LOOPBACK_ALLOWED);
const SMALL = { order: "A-1", amount: 5 };
const LARGE = { order: "A-1", amount: 50 };
const pendingId = async () => (await world.project.reviews())[0]?.action_id;

describe("an agent with no list of ids", () => {
  test.each([false, true])(
    "calls, waits for a review and cancels (local policy: %s)",
    async (localPolicy) => {
      const { service, agent } = await hostedWorld(world.project);
      const pawly = agent({ localPolicy });
      const done = await pawly.achieve({ objective: "refund order A-1", args: SMALL });
      expect(done).toMatchObject({ status: "completed", result: { refunded: true } });
      expect(service.requests[0]).toMatchObject({
        url: "/orders/A-1/refunds",
        body: '{"amount":5}',
        headers: { authorization: `Bearer ${CREDENTIAL}`, "idempotency-key": done.actionId },
      });
      expect(await world.project.receipt(done.actionId)).toMatchObject({
        status: "completed",
        executor: "hosted",
      });
      expect((await pawly.execute(refund(501))).error.code).toBe("boundary_never");

      const waiting = pawly.execute(refund(50, { waitMs: 10_000 }));
      await expect.poll(pendingId).toBeDefined();
      await world.project.approve(await pendingId(), { args: { amount: 30 } });
      expect((await waiting).status).toBe("completed");
      const { actionId } = await pawly.execute(refund(60));
      expect((await pawly.resume(actionId)).status).toBe("needs_review");
      expect((await pawly.cancel(actionId)).status).toBe("cancelled");
      expect((await pawly.resume("act_none")).error.code).toBe("unknown_action");
      expect(service.payloads()).toEqual([{ amount: 5 }, { amount: 30 }]);
    },
  );

  test("gets a skill that is added while it runs, and loses one that is removed", async () => {
    const { api, path } = world.project;
    const { agent, origin, skillPath } = await hostedWorld(world.project);
    const pawly = agent();
    expect((await pawly.execute({ capability: "ping" })).error.code).toBe("skill_not_registered");
    await api.ok("POST", `${path}/skills`, {
      definition: { name: "ping", request: { method: "GET", url: origin } },
    });
    expect((await pawly.execute({ capability: "ping" })).status).toBe("completed");
    await api.ok("DELETE", skillPath);
    expect((await pawly.execute(refund(5))).error.code).toBe("skill_not_registered");
  });

  test("work() runs an approval, and brings it the secret that the console didn't keep", async () => {
    const { service, agent } = await hostedWorld(world.project);
    const pawly = agent();
    for (const args of [LARGE, { ...LARGE, password: "hunter2-hunter2" }])
      await world.project.approve((await pawly.execute({ ...refund(50), args })).actionId);
    expect([service.requests.length, await dumpDatabase(world.platform)]).toEqual([
      0,
      expect.not.stringContaining("hunter2"),
    ]);
    const told = [];
    await pawly.work({ once: true, concurrency: 1, onSettled: ({ status }) => told.push(status) });
    expect(told).toEqual(["completed", "completed"]);
    expect(service.payloads()).toEqual([{ amount: 50 }, { amount: 50, password: "hunter2-hunter2" }]);
  });

  test("withdraws a hosted call's review when its session rolls back", async () => {
    const pawly = (await hostedWorld(world.project)).agent();
    let asked;
    const session = pawly.session(async () => {
      asked = await pawly.execute(refund(50));
      throw new Error("Stop");
    });
    await expect(session).rejects.toThrow("Stop");
    expect(await world.project.status(asked.actionId)).toBe("cancelled");
  });

  test("is in doubt when the console's answer is lost, and doesn't ask twice", async () => {
    const { service, apiKey } = await hostedWorld(world.project);
    const proxy = await faultyProxy(world.project.url);
    const pawly = skilledAgent({ url: proxy.url, apiKey });
    await pawly.execute(refund(501));
    proxy.fault = (_body, path) => (path.endsWith("/pass") ? "lose_reply" : undefined);
    expect((await pawly.execute(refund(5, { idempotencyKey: "k" }))).status).toBe("in_doubt");
    proxy.fault = () => undefined;
    expect((await pawly.execute(refund(5, { idempotencyKey: "k" }))).actionReceipt.copy).toBe(true);
    expect(service.requests).toHaveLength(1);
  });
});

describe("what an agent says never lets one run", () => {
  test("without a pinned key and a published Pawprint", async () => {
    const { service, id } = await hostedWorld(world.project);
    const { api, path, url } = world.project;
    expect((await skilledAgent(world.project).execute(refund(5))).error.code).toBe("key_not_pinned");
    const { api_key: apiKey } = await api.ok("POST", `${path}/keys`, { name: "Other", agent: "other" });
    const other = skilledAgent({ url, apiKey }, { file: "id: other\ndefault: auto" });
    expect((await other.execute(refund(5))).error.code).toBe("not_published");
    const send = async (key, to, body) => (await apiClient(url, key).send("POST", to, body)).status;
    expect(await send(world.project.apiKey, `/v1/skills/${id}:call`, { input: SMALL })).toBe(403);
    expect(await send(apiKey, `/v1/skills/${id}:call`, { input: SMALL, agent: AGENT })).toBe(422);
    const step = { op: "call", ...refund(5) };
    expect(await send(apiKey, "/v1/agent/skills/pass", { agent: AGENT, step })).toBe(403);
    expect(service.requests).toEqual([]);
  });

  test("though its file can tighten", async () => {
    const { agent } = await hostedWorld(world.project);
    expect((await agent({ file: `id: ${AGENT}\ndefault: ask_first` }).execute(refund(5))).status).toBe(
      "needs_review",
    );
  });

  test("by hiding an argument from the reviewer", async () => {
    const { agent } = await hostedWorld(world.project);
    const hiding = agent({ file: `id: ${AGENT}\ndefault: auto\nredact_keys: [order]` });
    expect((await hiding.execute(refund(50))).error.code).toBe("hidden_arguments");
    const call = refund(50, {
      args: { ...LARGE, order: "ord_12345678" },
      context: { password: "ord_12345678" },
    });
    expect((await agent().execute(call)).error.code).toBe("hidden_arguments");
  });

  test("by wording, claiming or resuming actions itself", async () => {
    const { service, agent, apiKey } = await hostedWorld(world.project);
    const client = apiClient(world.project.url, apiKey);
    const token = "t".repeat(32);
    const { actionId } = await agent().execute(refund(50));
    await world.project.approve(actionId);
    const propose = (action_id, executor) => ({
      op: "propose",
      action_id,
      token,
      request: { executor, call: refund(70) },
    });
    const commands = [
      propose("act_a", "hosted"),
      { op: "claim", action_id: actionId, token, revision: 1 },
      propose("act_b", "skill"),
    ];
    const { replies } = await client.ok("POST", "/v1/agent/commands", { agent: AGENT, commands });
    expect(replies.map(({ error }) => error?.code)).toEqual(["wrong_executor", "wrong_executor", undefined]);
    await world.project.approve("act_b");
    const step = { op: "resume", action_id: "act_b" };
    expect((await client.send("POST", "/v1/agent/skills/pass", { agent: AGENT, step })).status).toBe(404);
    expect(service.requests).toEqual([]);
  });
});

describe("what was approved is what runs", () => {
  test("an edited definition sends the approval back to review, whatever the agent's file masks", async () => {
    const { service, agent, edit } = await hostedWorld(world.project);
    const pawly = agent({ file: `id: ${AGENT}\ndefault: auto\nredact_keys: [definition, request]` });
    const { actionId } = await pawly.execute(refund(50));
    await world.project.approve(actionId);
    expect((await edit({ body: { cents: "{args.amount}" } })).status).toBe(200);
    expect([(await pawly.resume(actionId)).status, service.requests]).toEqual(["needs_review", []]);
    await world.project.approve(actionId, { version: (await world.project.receipt(actionId)).version });
    expect((await pawly.resume(actionId)).status).toBe("completed");
    expect(service.payloads()).toEqual([{ cents: 50 }]);
  });

  const grant = { condition: "args.amount < 100" };

  test("a standing grant holds only for the definition that was shown", async () => {
    const { service, call, edit } = await hostedWorld(world.project);
    await call(LARGE);
    await world.project.approve(await pendingId(), { grant, args: { amount: 51 } });
    expect((await call({ ...LARGE, amount: 60 })).status).toBe(200);
    await edit({ body: { dollars: "{args.amount}" } });
    expect((await call({ ...LARGE, amount: 70 })).body.error?.code).toBe("needs_review");
    expect(service.payloads()).toEqual([{ amount: 60 }]);
  });

  test("a grant for the agent's own skill doesn't pass a hosted one of that name", async () => {
    const { service, call, agent } = await hostedWorld(world.project);
    const asked = await call(LARGE).then(pendingId);
    const { facts } = await world.project.receipt(asked);
    await world.project.reject(asked);
    const local = agent({ skills: { refund_order: { facts: () => facts, run: () => "local" } } });
    await world.project.approve((await local.execute(refund(55))).actionId, { grant });
    expect((await local.execute(refund(60))).result).toBe("local");
    expect([(await call(LARGE)).body.error?.code, service.requests]).toEqual(["needs_review", []]);
  });

  test("an edit must fit the skill's schema, and an argument that isn't sent is refused", async () => {
    const { call } = await hostedWorld(world.project);
    await call(LARGE);
    const edited = await world.project.decide(await pendingId(), {
      decision: "approve",
      args: { order: ".." },
    });
    expect([edited.status, edited.body.error.code]).toEqual([422, "edit_refused"]);
    expect((await call({ ...SMALL, dry_run: true })).body.error.message).toMatch(/takes only .*args\.order/);
  });

  test("once, however many callers and consoles come for it", async () => {
    const { service, agent } = await hostedWorld(world.project);
    const second = onPostgres ? await startTestConsole(world.settings) : undefined;
    onTestFinished(() => second?.stop());
    const urls = [world.project.url, second?.platform.localUrl ?? world.project.url];
    const agents = urls.map((apiUrl) => agent({ apiUrl }));
    const { actionId } = await agents[0].execute(refund(50));
    await world.project.approve(actionId);
    const results = await Promise.all(
      [...agents, ...agents].map((each) => each.resume(actionId, { waitMs: 10_000 })),
    );
    expect(results.map(({ status }) => status)).toEqual(Array(4).fill("completed"));
    expect(service.requests).toHaveLength(1);
  });
});

describe("POST /v1/skills/{id}:call", () => {
  test("is a 200 only for a call that completed, and the repeat runs an approval", async () => {
    const { service, call, apiKey } = await hostedWorld(world.project);
    const codeOf = async (input) => call(input).then(({ status, body }) => `${status} ${body.error?.code}`);
    expect(await codeOf({ ...SMALL, amount: 501 })).toBe("403 call_refused");
    expect(await codeOf({ order: "A-1" })).toBe("400 invalid_arguments");
    expect([await codeOf(LARGE), await codeOf(LARGE)]).toEqual(["409 needs_review", "409 needs_review"]);
    expect(await world.project.reviews()).toHaveLength(1);
    await world.project.approve(await pendingId());
    expect(await call(LARGE)).toMatchObject({ status: 200, body: { result: { refunded: true } } });
    const byName = (name) =>
      apiClient(world.project.url, apiKey).send("POST", `/v1/skills/${name}:call`, {
        input: { ...SMALL, objective: "refund it" },
        context: null,
      });
    expect([(await byName("refund_order")).status, (await byName("nothing")).status]).toEqual([200, 404]);
    expect(service.requests).toHaveLength(2);
  });

  test("runs an approval once, however many repeats come together", async () => {
    const { service, call } = await hostedWorld(world.project);
    await call(LARGE);
    await world.project.approve(await pendingId());
    const answers = await Promise.all(Array.from({ length: 6 }, () => call(LARGE)));
    expect([answers.some(({ status }) => status === 200), service.requests.length]).toEqual([true, 1]);
  });

  test("says after 13 s that it is running, and gives a repeat with its Idempotency-Key the outcome", async () => {
    const { service, id, apiKey } = await hostedWorld(world.project);
    const call = (more = {}, key = "ticket-7") =>
      apiClient(world.project.url, apiKey).send(
        "POST",
        `/v1/skills/${id}:call`,
        { skill_id: id, input: SMALL, context: {}, ...more },
        { "Idempotency-Key": key },
      );
    const timers = vi.spyOn(globalThis, "setTimeout");
    onTestFinished(() => timers.mockRestore());
    let held;
    service.answer = (response) => {
      if (held) return response.end();
      held = response;
      timers.mock.calls.find(([, ms]) => ms === 13_000)[0]();
    };
    const { status, body } = await call();
    expect([status, body.error.code]).toEqual([409, "running"]);
    expect(body.error.message).toContain(service.requests[0].headers["idempotency-key"]);
    expect((await call()).body.error?.code).toBe("running");
    held.end('"late"');
    await expect.poll(async () => (await call()).body.result).toBe("late");
    expect((await call({ idempotency_key: "ticket-7" })).body.result).toBe("late");
    expect([(await call({ idempotency_key: "other" })).status, (await call({}, "")).status]).toEqual([
      400, 400,
    ]);
    expect(service.requests).toHaveLength(1);
  });

  test("is in doubt after sending, and has failed before", async () => {
    const { service, call } = await hostedWorld(world.project, {
      request: { timeout_ms: 500, max_reply_bytes: 50 },
    });
    const cases = [
      [() => {}, "in_doubt"],
      [(response) => response.destroy(), "in_doubt"],
      [(response) => response.end("x".repeat(51)), "in_doubt"],
      [(response) => response.writeHead(504).end(), "in_doubt"],
      [(response) => response.writeHead(307, { location: service.url }).end(), "skill_failed"],
      [(response) => response.writeHead(402).end("No funds"), "skill_failed"],
    ];
    for (const [answer, code] of cases) {
      service.answer = answer;
      expect((await call(SMALL)).body.error.code, String(answer)).toBe(code);
    }
    expect(service.requests).toHaveLength(cases.length);
    service.stop();
    expect((await call(SMALL)).body.error).toMatchObject({
      code: "skill_failed",
      message: expect.stringContaining("Nothing was sent"),
    });
    expect(await world.project.search("status:in_doubt")).toHaveLength(4);
  });
});

describe("a credential", () => {
  test("is seen by no agent, page or table, even if the service repeats it", async () => {
    const { service, call, skillPath } = await hostedWorld(world.project);
    const { api, path } = world.project;
    const forms = [
      CREDENTIAL,
      encodeURIComponent(CREDENTIAL),
      Buffer.from(CREDENTIAL).toString("hex"),
      btoa(CREDENTIAL).slice(0, -4),
    ];
    const shown = [];
    for (const status of [200, 401]) {
      service.answerWith(status, JSON.stringify({ [CREDENTIAL]: forms }));
      shown.push(await call(SMALL), await api.ok("POST", `${skillPath}/test`, { agent: AGENT, args: SMALL }));
    }
    shown.push(await api.ok("GET", skillPath), await api.ok("GET", `${path}/skills`));
    const everything = JSON.stringify(shown) + (await dumpDatabase(world.platform));
    expect(everything).toContain("[secret:credential]");
    for (const form of forms) expect(everything).not.toContain(form.slice(4, 20));
  });

  test("must be entered again for another address, and can't be sent round by a header", async () => {
    const { service, edit, call, origin } = await hostedWorld(world.project);
    const url = `${origin}/other/{args.order}`;
    for (const changes of [{ url: "https://other.invalid/{args.order}" }, { url }])
      expect((await edit(changes)).body.error.message).toMatch(/Enter the credential/);
    expect((await edit({ headers: { Host: "other.invalid" } })).body.error.message).toMatch(
      /can't set the header Host/,
    );
    expect((await edit({ url }, { credential: "another-credential" })).status).toBe(200);
    await call(SMALL);
    expect(service.requests).toMatchObject([
      { url: "/other/A-1", headers: { authorization: "Bearer another-credential" } },
    ]);
  });
});

test("the test button obeys the policy, shows both sides and leaves a receipt", async () => {
  const { service, skillPath, origin } = await hostedWorld(world.project);
  const press = (args) => world.project.api.ok("POST", `${skillPath}/test`, { agent: AGENT, args });
  expect(await press({ ...SMALL, amount: 501 })).toMatchObject({ status: "blocked", sent: false });
  const { action_id, ...asked } = await press(LARGE);
  expect([asked.status, service.requests]).toEqual(["needs_review", []]);
  await world.project.approve(action_id);
  const done = await press(LARGE);
  expect(done).toMatchObject({ action_id, sent: true, reply_status: 200, result: { refunded: true } });
  expect(done.request).toMatchObject({ url: `${origin}/orders/A-1/refunds`, body: '{"amount":50}' });
  expect(done.request.headers).not.toHaveProperty("authorization");
  expect(await world.project.status(action_id)).toBe("completed");
});

describe("the marketplace, against a stand-in", () => {
  /** Adds a listing as it is shipped, and then points it at the stand-in. */
  async function listed(id, settings = {}) {
    const { api, path } = world.project;
    const { service, origin, agent } = await hostedWorld(world.project);
    const added = await api.ok("POST", `${path}/skills`, {
      marketplace: { id, settings },
      credential: CREDENTIAL,
    });
    const { definition, name } = added;
    const { host, pathname } = new URL(definition.request.url);
    definition.request.url = origin + decodeURI(pathname);
    await api.ok("PUT", `${path}/skills/${added.id}`, { revision: 1, definition, credential: CREDENTIAL });
    const pawly = agent();
    const run = (args, status, reply) => {
      service.answerWith(status, JSON.stringify(reply));
      return pawly.execute({ capability: name, args });
    };
    return { host, run, sent: service.requests };
  }

  test("Slack's markup stays text, and a 200 is not always a success", async () => {
    const { host, run, sent } = await listed("slack-message");
    const args = { channel: "C1", text: "<!channel> a & b" };
    expect((await run(args, 200, { ok: true, ts: "1.2" })).result).toEqual({ ok: true, ts: "1.2" });
    expect([host, sent[0].url]).toEqual(["slack.com", "/api/chat.postMessage"]);
    expect(JSON.parse(sent[0].body)).toMatchObject({ text: "&lt;!channel&gt; a &amp; b", mrkdwn: false });
    expect(await run(args, 200, { ok: false, error: "not_in_channel" })).toMatchObject({
      status: "failed",
      error: { message: expect.stringContaining("not_in_channel") },
    });
    expect((await run(args, 200, { ok: false, error: "fatal_error" })).status).toBe("in_doubt");
  });

  test("Stripe gets a form with whole minor units", async () => {
    const { host, run, sent } = await listed("stripe-refund");
    const args = { payment_intent: "pi_1", amount: 1050 };
    const { actionId } = await run(args, 200, { status: "succeeded" });
    expect([host, sent[0].url, sent[0].headers["content-type"]]).toEqual([
      "api.stripe.com",
      "/v1/refunds",
      "application/x-www-form-urlencoded",
    ]);
    expect(Object.fromEntries(new URLSearchParams(sent[0].body))).toEqual({
      payment_intent: "pi_1",
      amount: "1050",
      "metadata[pawly_action_id]": actionId,
    });
    for (const amount of [10.5, undefined])
      expect((await run({ ...args, amount }, 200, {})).error.code).toBe("invalid_arguments");
    expect([(await run(args, 200, { status: "failed" })).status, (await run(args, 500, {})).status]).toEqual([
      "failed",
      "in_doubt",
    ]);
  });

  test("GitHub gets its headers, and the repository stays one step of the path", async () => {
    const { host, run, sent } = await listed("github-issue");
    const args = { owner: "acme", repo: "shop", title: "Bug", labels: ["bug"] };
    expect((await run(args, 201, { number: 7 })).result).toEqual({ number: 7 });
    expect([host, sent[0].url, sent[0].body]).toEqual([
      "api.github.com",
      "/repos/acme/shop/issues",
      '{"labels":["bug"],"title":"Bug"}',
    ]);
    expect(sent[0].headers).toMatchObject({
      accept: "application/vnd.github+json",
      "user-agent": expect.any(String),
    });
    expect((await run({ ...args, repo: ".." }, 201, {})).status).toBe("blocked");
  });

  test("an email has a fixed sender and one recipient", async () => {
    const { host, run, sent } = await listed("email", { from: "Shop <shop@example.com>" });
    const args = { to: "a@example.com", subject: "Hi", text: "Hello" };
    await run(args, 200, { id: "1" });
    expect([host, sent[0].url]).toEqual(["api.resend.com", "/emails"]);
    expect(JSON.parse(sent[0].body)).toEqual({ ...args, to: [args.to], from: "Shop <shop@example.com>" });
    for (const more of [{ to: "b@other.example, a@example.com" }, { from: "boss@example.com" }])
      expect((await run({ ...args, ...more }, 200, {})).status).toBe("blocked");
  });

  test("a webhook is found, tested before it is added, and keeps its address secret", async () => {
    const { api, path } = world.project;
    const { service } = await hostedWorld(world.project);
    service.answer = (response, { url }) => response.end(`Posted to ${url}`);
    const { items } = await api.ok("GET", `${path}/marketplace?q=WEBHOOK+json`);
    const draft = { marketplace: { id: items[0].id }, credential: service.url };
    const tested = await api.ok("POST", `${path}/skills:test`, {
      ...draft,
      agent: AGENT,
      args: { event: "ping" },
    });
    expect([items.length, tested.result]).toEqual([1, "Posted to [secret:credential]"]);
    expect(service.requests).toMatchObject([
      { url: "/hooks/a-secret-path", body: expect.stringContaining('"ping"') },
    ]);
    const added = await api.ok("POST", `${path}/skills`, draft);
    expect(JSON.stringify([tested, added]) + (await dumpDatabase(world.platform))).not.toContain(
      "a-secret-path",
    );
  });
});
