// Everything in examples/, copied out of the repository as a user would, against a real console.
import { execFile, spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { projectClient } from "../support/api.ts";
import { dumpDatabase, useConsole } from "../support/console.ts";
import { faultyProxy } from "../support/proxy.ts";
import { startReceiver } from "../support/receiver.ts";
import { ROOT } from "../support/storage.ts";
import { userFolder } from "../support/user-folder.ts";

const world = useConsole();
const containing = (text) => expect.stringContaining(text);

function copyOf(example) {
  const folder = userFolder(world.project);
  cpSync(join(ROOT, "examples", example), folder.path, { recursive: true });
  return folder;
}

/** The ids of the requests in review, by their amounts. */
async function pending(count) {
  await expect.poll(() => world.project.reviews()).toHaveLength(count);
  return Object.fromEntries(
    (await world.project.reviews()).map(({ args, action_id }) => [args.amount, action_id]),
  );
}

describe("the support agent", () => {
  const completed = async (capability, project = world.project) => {
    const found = await project.search(`capability:${capability} status:completed`);
    const receipts = await Promise.all(found.map(({ action_id }) => project.receipt(action_id)));
    return receipts.map(({ outcome }) => outcome.result);
  };

  test("passes its Pawprint's tests and lint", async () => {
    const { run } = copyOf("support-agent");
    expect(await run("npx --no-install pawly test pawprint.test.yaml")).toMatchObject({ code: 0 });
    expect(await run("npx --no-install pawly validate --strict pawprint.yaml")).toMatchObject({ code: 0 });
  });

  test("leaves late answers to the worker, and repeats nothing when it is run again", async () => {
    const { start, run } = copyOf("support-agent");
    const agent = start("node agent.mjs monday");
    await expect.poll(agent.output).toContain("T-5 is left to a person");
    expect(agent.output()).toMatch(/T-4 delete_customer: blocked[^]*T-5 reserve_replacement: undone/);
    await agent.kill("SIGINT");
    const ids = await pending(2);
    await world.project.approve(ids[42], { args: { amount: 30 } });
    await world.project.reject(ids[249]);

    const worker = start("node worker.mjs");
    await expect.poll(() => worker.output().match(/send_reply: completed/g)).toHaveLength(2);
    expect(await worker.kill("SIGTERM")).toBe(0);
    expect(await run("node agent.mjs monday")).toEqual({
      code: 0,
      output: expect.not.stringContaining("key was used"),
    });

    expect((await completed("issue_refund")).map(({ refunded }) => refunded).toSorted()).toEqual([12.5, 30]);
    expect((await completed("send_reply")).map(({ to, body }) => `${to}: ${body}`).toSorted()).toEqual([
      "customer-17@example.com: We have refunded 12.5.",
      "customer-42@example.com: We have refunded 30.",
      "customer-58@example.com: We can't refund this order.",
    ]);
  });

  test("takes its calls from a Chat Completions endpoint, and holds a model that insists to one refund", async () => {
    const model = await startReceiver();
    onTestFinished(model.stop);
    model.answer = (response, { body }) => {
      const { length } = JSON.parse(body).messages;
      const call = {
        name: "issue_refund",
        arguments: JSON.stringify({ order_id: "A-1001", amount: length }),
      };
      const tool_calls = length < 6 ? [{ id: "call_0", type: "function", function: call }] : undefined;
      response.end(JSON.stringify({ choices: [{ message: { role: "assistant", tool_calls } }] }));
    };
    const env = { MODEL_URL: model.url, MODEL_NAME: "some-model", MODEL_API_KEY: "model-key" };
    expect(await copyOf("support-agent").run("node agent.mjs", env)).toEqual({
      code: 0,
      output: containing("another customer's"),
    });
    expect(await completed("issue_refund")).toMatchObject([{ refunded: 2 }]);
    expect(model.requests[0].headers.authorization).toBe("Bearer model-key");
    const { tools, messages } = model.payloads()[2];
    expect(tools[1].function).toMatchObject({
      name: "issue_refund",
      parameters: { required: ["order_id", "amount"] },
    });
    expect(messages.at(-1)).toEqual({
      role: "tool",
      tool_call_id: "call_0",
      content: containing("idempotency_conflict"),
    });
  });

  test("runs from the console in a demo project, with one key until that is revoked", async () => {
    const { api, url, token } = world.project;
    const press = () => api.ok("POST", "/v1/demo");
    const [{ project_id }] = await Promise.all([press(), press()]);
    const demo = projectClient(url, token, project_id, "");
    const keys = async () => (await api.ok("GET", `${demo.path}/keys`)).items;
    expect((await api.ok("GET", "/v1/projects")).items.filter(({ is_demo }) => is_demo)).toMatchObject([
      { id: demo.id },
    ]);

    const runAgain = () => expect.poll(() => press().then(demo.reviews)).toHaveLength(2);
    const answer = async (replies) => {
      await expect.poll(demo.reviews).toHaveLength(2);
      const reviews = await demo.reviews();
      expect(reviews.map(({ title }) => title)).toEqual([
        "Refund 42 of 84 on order A-1002",
        "Refund 249 of 249 on order A-1003",
      ]);
      await demo.approve(reviews[0].action_id);
      await demo.reject(reviews[1].action_id);
      await expect.poll(() => completed("send_reply", demo)).toHaveLength(replies);
    };
    await answer(3);
    expect(await completed("issue_refund", demo)).toHaveLength(2);
    await runAgain();
    await answer(6);
    const [key, ...others] = await keys();
    expect(others).toEqual([]);

    await api.ok("DELETE", `${demo.path}/keys/${key.id}`);
    await runAgain();
    expect((await keys()).map(({ status }) => status)).toEqual(["active", "revoked"]);
  });
});

const hasPython = spawnSync("python3", ["--version"]).status === 0;
if (!hasPython) console.warn("python3 is not installed, so the tests of examples/python are skipped.");

describe.skipIf(!hasPython).each(["pawly_guard", "pawly_http"])("the Python example with %s", (client) => {
  const usesSdk = client === "pawly_guard";
  async function python(parameters, warnings = "") {
    const { path, env } = copyOf("python");
    if (!usesSdk) cpSync(join(path, `${client}.py`), join(path, "pawly_guard.py"));
    const options = { env: { PATH: process.env.PATH, ...env }, cwd: path };
    const { stdout, stderr } = await promisify(execFile)("python3", ["-B", ...parameters], options);
    expect(stderr).toEqual(warnings);
    return stdout.trim().split("\n");
  }
  const program = (text, warnings?) =>
    python(
      [
        "-c",
        `from pawly_guard import *
pawly = Pawly("python-worker", "pawprint.yaml")
def tool(**args):
    print("ran", args)
    return args
def attempt(name, args={}, function=tool, pawly=pawly, **options):
    try: print(pawly.call(name, args, function, **options))
    except Exception as error: print(getattr(error, "code", "raised"), error)
${text}`,
      ],
      warnings,
    );

  test("waits for its review, runs the edit, and reports the outcome", async () => {
    const printed = python(["agent.py"]);
    const id = (await pending(1))[40];
    await world.project.approve(id, { args: { amount: 25 } });
    expect(await printed).toEqual(["Refunded 25 on order A-1."]);
    expect(await world.project.receipt(id)).toMatchObject({
      status: "completed",
      outcome: { result: "Refunded 25 on order A-1." },
    });
  });

  test("opens a new review for a rejected call only in a new turn", async () => {
    const ask = (turn) =>
      `attempt("issue_refund", {"amount": 50}, run_id="chat", turn_id="${turn}", wait=0)\n`;
    await program(ask("a"));
    await world.project.reject((await pending(1))[50], "Not yet");
    expect(await program(ask("a") + ask("b"))).toEqual([containing("Not yet"), containing("has not run")]);
  });

  test("picks an answer up after a restart, and runs at most once", async () => {
    const ask = (amount, more) => `attempt("issue_refund", {"amount": ${amount}}, run_id="chat", ${more})\n`;
    expect(await program(ask(40, "wait=0") + ask(50, "wait=0"))).toEqual([
      containing("has not run"),
      containing("has not run"),
    ]);
    const ids = await pending(2);
    await world.project.approve(ids[40], { args: { amount: 25 } });
    await world.project.reject(ids[50], "Too much");
    expect(await program(ask(40, "key='a', on_edit=print") + ask(40, "key='a'") + ask(50, ""))).toEqual([
      "{'amount': 25}",
      "ran {'amount': 25}",
      "{'amount': 25}",
      "{'amount': 25}",
      expect.stringMatching(/^rejected.*Too much/),
    ]);
  });

  test("fails closed, and keeps secrets out of the record", async () => {
    const printed = await program(`
attempt("delete_customer")
attempt("safe_reply", pawly=Pawly("python-worker", api_key="wrong"))
import socket
with socket.create_server(("127.0.0.1", 0)) as silent:
    attempt("safe_reply", pawly=Pawly("python-worker", api_url="http://127.0.0.1:%d" % silent.getsockname()[1], timeout=0.05))
def fail(password): raise ValueError("could not use " + password)
attempt("safe_reply", {"password": "hunter-two-2"}, lambda password: "used " + password, key="k")
attempt("safe_reply", {"password": "hunter-two-3"}, key="k")
attempt("safe_reply", {"password": "hunter-two-4"}, fail)
attempt("safe_reply", {}, lambda: {1})`);
    expect(printed.map((line) => line.replace(/ [A-Zd].*/, ""))).toEqual([
      usesSdk ? "boundary_never" : "blocked",
      "invalid_key",
      "console_unreachable",
      "used hunter-two-2",
      usesSdk ? "idempotency_conflict" : "blocked",
      "raised could not use hunter-two-4",
      "{1}",
    ]);
    const statuses = (await world.project.search()).map(({ status }) => status);
    expect(statuses.toSorted()).toEqual(["blocked", "blocked", "completed", "completed", "failed"]);
    const stored = await dumpDatabase(world.platform);
    expect(stored).toContain("could not use [secret:");
    expect(stored).not.toContain("hunter-two");
  });

  const refundThrough = (url, warnings?) =>
    program(
      `
pawly = Pawly("python-worker", "pawprint.yaml", api_url="${url}", timeout=3)
try: print(pawly.call("issue_refund", {"amount": 40}, tool, key="once", wait=0))
except Blocked as error: print(error.status, error)`,
      warnings,
    );
  const HELD = [expect.stringMatching(/^held .*may still run/)];

  test.each(["lose_reply", "busy", "too_large"])(
    "is held when a reply is lost, and then meets %s",
    async (then) => {
      const proxy = await faultyProxy(world.project.url);
      let lost = false;
      proxy.fault = (body) => {
        if (lost) return then;
        lost = body.includes('"propose"') && (usesSdk || body.includes('"source"'));
        return lost ? "lose_reply" : undefined;
      };
      // This proxy refuses the SDK's `abandon` too, and the SDK says that it keeps that for later.
      const kept = /^\S+ PawlyWarning: A record could not be delivered, and is kept\. .* 413 .*\n\(Use .*\n$/;
      const warnings = usesSdk && then === "too_large" ? expect.stringMatching(kept) : "";
      expect(await refundThrough(proxy.url, warnings)).toEqual(HELD);
      await pending(1);
    },
  );

  test("is held when its approved call can't be claimed, and runs it once on a repeat", async () => {
    const { url, api, path, approve } = world.project;
    expect(await refundThrough(url)).toEqual([expect.stringMatching(/^needs_review/)]);
    await approve((await pending(1))[40]);
    const proxy = await faultyProxy(url);
    proxy.fault = (body) => (body.includes('"claim"') ? "error" : undefined);
    expect(await refundThrough(proxy.url)).toEqual(HELD);
    await api.ok("PUT", `${path}/pauses`, { paused: true });
    expect(await refundThrough(url)).toEqual(HELD);
    await api.ok("PUT", `${path}/pauses`, { paused: false });
    expect(await refundThrough(url)).toEqual(["ran {'amount': 40}", "{'amount': 40}"]);
  });

  test.runIf(usesSdk)("sends no secret, and leaves an interrupted function in doubt", async () => {
    const proxy = await faultyProxy(world.project.url);
    const printed = await program(`
pawly = Pawly("python-worker", "pawprint.yaml", api_url="${proxy.url}")
def interrupted(**_): raise KeyboardInterrupt
def fail(password): raise ValueError("could not use " + password)
attempt("safe_reply", {"password": "hunter-two-2"}, fail, pawly)
attempt("safe_reply", {}, lambda: "PASSWORD=hunter-two-4", pawly)
attempt("safe_reply", {"id": 2**53 + 1}, tool, pawly)
try: pawly.call("safe_reply", {"password": "hunter-two-3"}, interrupted)
except KeyboardInterrupt: print("interrupted")`);
    expect(printed).toEqual([
      "raised could not use hunter-two-2",
      "PASSWORD=[secret:password]",
      containing("Pass it as text"),
      "interrupted",
    ]);
    expect((await world.project.search()).map(({ status }) => status)).toEqual([
      "in_doubt",
      "completed",
      "failed",
    ]);
    expect(proxy.bodies.join()).toContain("could not use [secret:");
    expect(proxy.bodies.join()).not.toContain("hunter-two");
  });
});
