// Promise 5, for a client with no SDK that asks for nothing: the console masks what it sends.
import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { digestFor } from "@/lib/actions/batch-book.ts";
import { sha256 } from "@/lib/platform/ids.ts";
import { callText } from "@/sdk/src/core/action/identity.ts";
import { cloudAgent } from "../support/agent.ts";
import { apiClient } from "../support/api.ts";
import { dumpDatabase, useConsole } from "../support/console.ts";

const world = useConsole(undefined, { alone: true });

const random = () => randomBytes(12).toString("hex");
const [PASSWORD, PIN, TOKEN] = [random(), random(), `ghp_${"Ab1".repeat(12)}`];
const token = "t".repeat(16);
const source = `id: plain
redact_keys: [door_code]
capabilities:
  - { name: log_in, title: "As {args.password}", input: { properties: { password: { minLength: 20 } } } }
boundaries: { auto: [log_in], ask_first: [deploy] }
`;
const file = { hash: sha256(source), source };

const post = (path, body) =>
  apiClient(world.project.url, world.project.apiKey).ok("POST", `/v1/agent/${path}`, {
    agent: "plain",
    ...body,
  });
const say = async (command, more = {}) =>
  (await post("commands", { commands: [command], ...more })).replies[0];
const propose = (capability, args, more = {}, request = {}) =>
  say(
    {
      op: "propose",
      action_id: `act_${random()}`,
      token,
      request: { call: { capability, args }, ...request },
      ...more,
    },
    { file },
  );
const finish = ({ id }, outcome, more) => say({ op: "finish", action_id: id, token, outcome }, more);
const claim = ({ id }, more, batch) =>
  say({ op: "claim", action_id: id, token, revision: 1, ...more }, { file, ...batch });
const restart = () => world.platform.state.delete("secrets of open actions");

async function expectNoSecret() {
  await world.project.search();
  const stored = await dumpDatabase(world.platform);
  for (const secret of [PASSWORD, PIN, TOKEN]) expect(stored.includes(secret), secret).toBe(false);
}

test("no part of any command is stored with a secret", async () => {
  const args = { password: PASSWORD, door_code: PIN };
  const call = {
    capability: "log_in",
    objective: TOKEN,
    args,
    context: { note: TOKEN },
    facts: { key: TOKEN },
  };
  const request = { call, run_id: TOKEN, on_behalf_of: TOKEN, candidates: [{ capability: TOKEN, score: 1 }] };
  const echo = `${PASSWORD} ${PIN} ${TOKEN}`;
  const error = { code: "refused", message: echo };
  const started = async () => (await propose("log_in", args, {}, request)).action;

  const done = await started();
  await finish(done, { status: "completed", result: { door_code: random(), echo, kept: 7 } });
  const { result } = (await world.project.receipt(done.id)).outcome;
  expect(result).toEqual({
    door_code: expect.stringMatching(/^\[secret:/),
    echo: expect.any(String),
    kept: 7,
  });
  expect(await say({ op: "undo", action_id: done.id, token, undo: { status: "failed", error } })).toEqual({});
  expect(await finish(await started(), { status: "failed", error })).toEqual({});
  expect(await say({ op: "abandon", action_id: (await started()).id, token, because: error })).toEqual({});
  expect((await propose("log_in", args, { obstacle: error })).action.status).toBe("blocked");

  const { action } = await propose("deploy", args);
  await world.project.approve(action.id);
  expect((await claim(action, { facts: { echo } })).granted).toBe(true);
  const waiting = (await propose("deploy", { ...args, again: true })).action;
  await expectNoSecret();
  await say({ op: "cancel", action_id: waiting.id, note: echo }, { file });

  const decision = { decision: "allow", reasons: [], reason_codes: [], message: TOKEN, risk_score: 0 };
  const event = {
    action_id: "act_own",
    at: new Date().toISOString(),
    source: "agent",
    agent: "plain",
    capability: "log_in",
  };
  const first = { request, decision, headline: { title: echo } };
  await say(
    { op: "report", event: { ...event, version: 1, type: "started", status: "running", data: first } },
    { file },
  );
  const last = { outcome: { status: "failed", error }, answer: { note: echo } };
  await say({ op: "report", event: { ...event, version: 2, type: "failed", status: "failed", data: last } });
  expect(await world.project.status("act_own")).toBe("failed");

  await post("skills/report", {
    skills: [{ name: "deploy", description: `Uses ${TOKEN}`, source: "local" }],
  });
  expect(await dumpDatabase(world.platform)).toContain("Uses [secret:");
  await expectNoSecret();
});

test("after a restart, an outcome is masked by the values sent with it, or else withheld", async () => {
  const args = { password: PASSWORD };
  const [bare, helped, harmless] = await Promise.all([args, args, {}].map((each) => propose("log_in", each)));
  restart();
  await finish(bare.action, { status: "completed", result: `As ${PASSWORD}` });
  await finish(helped.action, { status: "completed", result: `As ${PASSWORD}` }, { mask: { args } });
  await finish(harmless.action, { status: "completed", result: "As a guest" });
  const outcomeOf = async ({ action }) => (await say({ op: "read", action_id: action.id })).action.outcome;
  expect(await outcomeOf(bare)).toEqual({ status: "completed", withheld: true });
  expect((await outcomeOf(helped)).result).toMatch(/^As \[secret:/);
  expect((await outcomeOf(harmless)).result).toBe("As a guest");
  await expectNoSecret();
});

test("after a restart, values that may lack a secret don't let an outcome through", async () => {
  const args = { password: PASSWORD };
  const withFacts = { call: { capability: "log_in", args, facts: { door_code: PIN } } };
  const first = (await propose("log_in", args)).action;
  const other = (await propose("log_in", { password: PIN })).action;
  const asked = (await propose("log_in", args, {}, withFacts)).action;
  const claimed = (await propose("deploy", args)).action;
  await world.project.approve(claimed.id);
  await claim(claimed, { facts: { door_code: PIN } });
  restart();
  const outcome = { status: "completed", result: `As ${PIN}` };
  const finishes = (...actions) => actions.map(({ id }) => ({ op: "finish", action_id: id, token, outcome }));
  for (const commands of [finishes(first, other), finishes(asked), finishes(claimed)])
    await post("commands", { commands, mask: { args } });
  for (const { id } of [other, asked, claimed])
    expect((await world.project.receipt(id)).outcome).toEqual({ status: "completed", withheld: true });
});

test("no secret is stored from a turn's id or an error's code", async () => {
  const args = { password: PASSWORD };
  const started = async () => (await propose("log_in", args)).action;
  const error = { code: `No entry for ${PASSWORD}`, message: "Refused" };
  await propose("deploy", args, { turn_id: TOKEN });
  await propose("log_in", args, { obstacle: error });
  await say({ op: "abandon", action_id: (await started()).id, token, because: error });
  const [quoting, plain] = [await started(), await started()];
  restart();
  await finish(quoting, { status: "failed", error });
  await finish(plain, { status: "failed", error: { ...error, code: "card_declined" } });
  expect((await world.project.receipt(plain.id)).outcome.error.code).toBe("card_declined");
  await expectNoSecret();
});

test("an approval holds only for the secret that it was asked with", async () => {
  const { action } = await propose("deploy", { password: PASSWORD, to: "live" });
  await world.project.approve(action.id, { args: { to: "staging" } });
  expect((await propose("deploy", { password: PIN, to: "live" })).action.status).toBe("pending");
  expect((await propose("deploy", { password: PASSWORD, to: "live" })).action.id).toBe(action.id);
  expect(await claim(action, { revision: 2 })).toMatchObject({
    granted: true,
    action: { edits: { to: "staging" } },
  });

  const keyed = { idempotency_key: "once" };
  expect((await propose("log_in", { password: PASSWORD }, keyed)).granted).toBe(true);
  expect((await propose("log_in", { password: PIN }, keyed)).action.decision.reason_codes).toEqual([
    "idempotency_conflict",
  ]);
});

test("the schema is checked against the real value", async () => {
  expect((await propose("log_in", { password: "short" })).action.status).toBe("blocked");
});

test("a worker can't claim a call of which it has only the masked copy", async () => {
  const args = { password: PASSWORD };
  const { action } = await propose("deploy", args);
  await world.project.approve(action.id);
  expect((await claim(action, { worker: true })).error.code).toBe("secret_unavailable");
  expect((await claim(action, { worker: true }, { mask: { args } })).granted).toBe(true);
});

test("an idempotency key from before the console always masked still names its call", async () => {
  const args = { password: PASSWORD };
  const { action } = await propose("log_in", args, { idempotency_key: "old" });
  const text = callText({ capability: "log_in", args, context: {}, constraints: {} }, false);
  await world.platform.db.sql("UPDATE idempotency_keys SET fingerprint = $2 WHERE action_id = $1", [
    action.id,
    digestFor(world.project.id)(text),
  ]);
  expect((await propose("log_in", args, { idempotency_key: "old" })).action.id).toBe(action.id);
});

test("what an SDK has masked or summarised is recorded as it came", async () => {
  const pawprint = `id: strict
protection: { handling: strict }
capabilities: [log_in, { name: look, read_only: true }]
boundaries: { auto: [log_in, look] }
`;
  await world.project.publish("strict", pawprint);
  const run = () => ({ greeting: "Hello" });
  const { pawly } = cloudAgent(world.project, { pawprint, skills: { log_in: run, look: run } });
  for (const capability of ["log_in", "look"]) {
    const { actionId } = await pawly.execute({ capability, args: { name: "Ann" } });
    await pawly.flush();
    expect(await world.project.receipt(actionId)).toMatchObject({
      args: { name: "string(3)" },
      outcome: { result: { greeting: "string(5)" } },
    });
  }
});
