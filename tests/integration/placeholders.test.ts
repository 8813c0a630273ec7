import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ALLOW_ALL, FILESYSTEM, gatewayWith, textOf } from "@/sdk/tests/mcp/support.ts";
import { cloudAgent } from "../support/agent.ts";
import { apiClient } from "../support/api.ts";
import { useConsole } from "../support/console.ts";
import { freePorts } from "../support/free-ports.ts";
import { LOOPBACK_ALLOWED } from "../support/notifications.ts";
import { hostedWorld } from "../support/skills.ts";

const world = useConsole(() => LOOPBACK_ALLOWED);

const CODE = "placeholder_in_arguments";
const PASSWORD = "Zq8vT3kLm9Xw2";
const CONFIG = `{"retries":1,"password":"${PASSWORD}"}`;

async function files(env = {}) {
  const { cwd, connect } = gatewayWith(ALLOW_ALL, env, { "config.json": CONFIG });
  const client = await connect(["--wait", "0", ...FILESYSTEM]);
  // From here on, the client checks each result against the listed output schema.
  await client.listTools();
  return {
    call: (name, args = {}) => client.callTool({ name, arguments: { path: "config.json", ...args } }),
    onDisk: () => readFileSync(join(cwd, "config.json"), "utf8"),
  };
}

test("a masked file can't be written back through the gateway, and the advised edit keeps its secret", async () => {
  const { call, onDisk } = await files();
  const { content, pawly_notice } = (await call("read_text_file")).structuredContent;
  expect([content, pawly_notice]).toEqual([
    '{"retries":1,"password":"[secret:password]"}',
    expect.stringContaining("don't write it back"),
  ]);
  const refusal = textOf(await call("write_file", { content: content.replace("1", "3") }));
  expect(refusal).toMatch(/did not run.*args\.content.*an edit of only the parts that change/);
  expect(refusal).not.toContain("`auto`");
  expect(onDisk()).toBe(CONFIG);

  await call("edit_file", { edits: [{ oldText: '"retries":1', newText: '"retries":3' }] });
  expect(onDisk()).toBe(CONFIG.replace("1", "3"));
});

test("with a console it waits for a person, whose edit is told in the structured result", async () => {
  const { project } = world;
  const { call, onDisk } = await files({ PAWLY_API_KEY: project.apiKey, PAWLY_API_URL: project.url });
  const write = () => call("write_file", { content: "password=[secret:password]" });
  expect(textOf(await write())).toMatch(/make a call without the placeholder.*pending at/);
  const [review] = await project.reviews();
  expect(review).toMatchObject({
    secrets: [],
    placeholders: [{ path: ["args", "content"], text: "[secret:password]" }],
  });
  await project.approve(review.action_id, { args: { content: "retries=3" } });
  expect((await write()).structuredContent).toEqual({
    pawly_notice: expect.stringMatching(/A reviewer changed.*retries=3/),
    content: expect.stringContaining("Successfully wrote"),
  });
  expect(onDisk()).toBe("retries=3");
});

test("no grant passes a placeholder or is made from one, and no edit adds one", async () => {
  const { project } = world;
  const { pawly, runs } = cloudAgent(project);
  const refund = (note) => pawly.execute({ capability: "issue_refund", args: { amount: 1, note } });
  const grant = { condition: "args.amount < 5" };
  const { actionId } = await refund("First");
  await expect(project.approve(actionId, { args: { note: "[secret:token]" } })).rejects.toThrow(
    /placeholder/,
  );
  await project.approve(actionId, { grant });
  expect((await refund("Second")).status).toBe("completed");
  const asked = await refund("For [personal:name]");
  expect([asked.status, runs.length]).toEqual(["needs_review", 1]);
  await expect(project.approve(asked.actionId, { grant })).rejects.toThrow(/A grant can't pass this/);
});

test("a placeholder does not run in an outage that the agent may go on through", async () => {
  const { pawly, runs } = cloudAgent(
    { url: `http://127.0.0.1:${(await freePorts(1))[0]}`, apiKey: world.project.apiKey },
    { cloud: { whenUnreachable: "local" } },
  );
  const reply = async (text) => (await pawly.execute({ capability: "safe_reply", args: { text } })).status;
  expect(await reply("Hello")).toBe("completed");
  await reply("[secret:password]");
  expect(runs).toHaveLength(1);
});

test("a hosted skill asks, also beside a real secret of the same kind", async () => {
  const { agent, service } = await hostedWorld(world.project);
  const pawly = agent();
  const args = { order: "[secret:password]", amount: 5, password: PASSWORD };
  const { status, actionReceipt } = await pawly.execute({ capability: "refund_order", args });
  expect([status, actionReceipt.decision.reason_codes]).toEqual(["needs_review", [CODE]]);
  expect(service.requests).toEqual([]);
});

test("a plain HTTP client's placeholder asks", async () => {
  const { project } = world;
  await project.publish("plain", "id: plain\ndefault: auto");
  const call = { capability: "write_file", args: { content: "[secret:password]" } };
  const propose = {
    op: "propose",
    action_id: `act_${"1".repeat(32)}`,
    request: { call },
    token: "t".repeat(32),
    lease_ms: 30_000,
  };
  const { replies } = await apiClient(project.url, project.apiKey).ok("POST", "/v1/agent/commands", {
    agent: "plain",
    mask: {},
    commands: [propose],
  });
  expect(replies[0].action).toMatchObject({ status: "pending", decision: { reason_codes: [CODE] } });
});
