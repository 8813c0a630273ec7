// A read_only capability is decided in the process, by the last known policy.
import { expect, onTestFinished, test, vi } from "vitest";
import { cloudAgent, REPLY } from "../support/agent.ts";
import { useConsole } from "../support/console.ts";
import { AGENT, PAWPRINT } from "../support/pawprint.ts";
import { faultyProxy } from "../support/proxy.ts";

const world = useConsole();

const READ_ONLY = PAWPRINT.replace("lookup_order,", "{ name: lookup_order, read_only: true },");
const LOOKUP = { capability: "lookup_order", args: { order_id: "A-1" } };

async function behindProxy(pawprint = READ_ONLY) {
  const proxy = await faultyProxy(world.project.url);
  const agent = cloudAgent({ url: proxy.url, apiKey: world.project.apiKey }, { pawprint });
  const status = async (call) => (await agent.pawly.execute(call)).status;
  return { proxy, status, ...agent };
}

test("a lookup asks the console nothing, and is recorded afterwards", async () => {
  const { proxy, pawly } = await behindProxy();
  const { actionId } = await pawly.execute(LOOKUP);
  await pawly.flush();
  expect(proxy.bodies.join()).not.toContain('"propose"');
  expect(await world.project.receipt(actionId)).toMatchObject({
    status: "completed",
    source: "agent",
    args: LOOKUP.args,
  });
});

test("lookups outlive an outage for five minutes, while other calls are blocked", async () => {
  const { proxy, pawly, status } = await behindProxy();
  await status(LOOKUP);
  proxy.fault = () => "reset";
  proxy.cut();
  expect([await status(REPLY), await status(LOOKUP)]).toEqual(["blocked", "completed"]);

  const now = Date.now;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => now() + 5 * 60_000 + 1);
  onTestFinished(() => clock.mockRestore());
  expect(await status(LOOKUP)).toBe("blocked");
  clock.mockRestore();

  proxy.fault = () => undefined;
  await expect.poll(() => pawly.flush()).toBe(true);
  expect(await world.project.search("status:completed")).toHaveLength(2);
});

test("a newly published Pawprint reaches an idle SDK by itself", async () => {
  const { pawly, status } = await behindProxy();
  await status(LOOKUP);
  await pawly.flush();
  await world.project.publish(AGENT, READ_ONLY.replace("never: [", "never: [lookup_order, "));
  await expect.poll(() => pawly.decide(LOOKUP).decision).toBe("deny");
  expect(await status(LOOKUP)).toBe("blocked");
});

test.each([
  ["a limit covers it", `${READ_ONLY}limits: [{ name: all, max: 9 }]`, undefined],
  ["the published Pawprint doesn't call it read_only", READ_ONLY, PAWPRINT],
])("the console decides a lookup when %s", async (_why, file, published) => {
  if (published) await world.project.publish(AGENT, published);
  const { pawly } = await behindProxy(file);
  const { actionId } = await pawly.execute(LOOKUP);
  expect((await world.project.receipt(actionId)).source).toBe("console");
});
