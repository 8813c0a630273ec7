// Records reach the console whole, in order, and before a call that changed something returns.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { settingsOf } from "@/sdk/src/runtime/cloud/options.ts";
import { PolicyService } from "@/sdk/src/index.ts";
import { cloudAgent, REPLY } from "../support/agent.ts";
import { useConsole } from "../support/console.ts";
import { AGENT, PAWPRINT } from "../support/pawprint.ts";
import { faultyProxy, type Fault } from "../support/proxy.ts";
import { scratchFolder } from "../support/storage.ts";

const world = useConsole();
beforeEach(() => void vi.spyOn(process, "emitWarning").mockImplementation(() => {}));

const LOOKUPS = PAWPRINT.replace("lookup_order,", "{ name: lookup_order, read_only: true },");
const LOOKUP = { capability: "lookup_order" };

async function behindProxy(options = {}) {
  const proxy = await faultyProxy(world.project.url);
  return { proxy, ...cloudAgent({ ...world.project, url: proxy.url }, { pawprint: LOOKUPS, ...options }) };
}

const folderOf = (spoolDir: string) => settingsOf({ apiKey: world.project.apiKey, spoolDir }, AGENT).spoolDir;

describe.each([
  ["cloud", () => undefined],
  ["local", () => PolicyService.local()],
])("under %s policy", (_name, policy) => {
  test("a call returns once the console has its outcome, and a lookup doesn't wait", async () => {
    const { pawly, proxy } = await behindProxy({ policy: policy() });
    proxy.delayMs = 150;
    expect(await world.project.status((await pawly.execute(REPLY)).actionId)).toBe("completed");
    proxy.fault = (body) => (body.includes('"report"') ? "hang" : undefined);
    expect(await pawly.execute(LOOKUP)).toMatchObject({
      status: "completed",
      actionReceipt: { audit: { alerts: [] } },
    });
    proxy.fault = () => undefined;
    proxy.cut();
  });

  test.each<Fault>(["busy", "bad_gateway", "too_large"])(
    "an outcome that meets %s once arrives before its call returns",
    async (fault) => {
      const { pawly, proxy } = await behindProxy({ policy: policy() });
      const faults = [fault];
      proxy.fault = (body) => (body.includes('"outcome"') ? faults.pop() : undefined);
      const { actionId, actionReceipt } = await pawly.execute(REPLY);
      expect([actionReceipt.audit.alerts, await world.project.status(actionId)]).toEqual([[], "completed"]);
    },
  );

  test("an outcome that the console can't take waits on disk, and the caller is told", async () => {
    const { pawly, proxy } = await behindProxy({ policy: policy() });
    proxy.fault = (body) => (body.includes('"outcome"') ? "bad_gateway" : undefined);
    const { status, actionId, actionReceipt } = await pawly.execute(REPLY);
    expect([status, actionReceipt.audit.alerts]).toMatchObject(["completed", [{ code: "audit_delayed" }]]);
    proxy.fault = () => undefined;
    expect([await pawly.flush(), await world.project.status(actionId)]).toEqual([true, "completed"]);
  });

  test.each<[Fault, number]>([
    ["forbidden", 1],
    ["too_large", 1],
    ["not_acceptable", 3],
    ["too_large", 4],
  ])("a first record that a proxy refuses (%s, %i times) is not overtaken", async (fault, times) => {
    const lookup_order = () => new Promise((resolve) => setTimeout(resolve, 100));
    const { pawly, proxy } = await behindProxy({ policy: policy(), skills: { lookup_order } });
    proxy.fault = (body) => (body.includes('"type":"started"') && times-- > 0 ? fault : undefined);
    const { actionId } = await pawly.execute(LOOKUP);
    await expect.poll(() => pawly.flush()).toBe(true);
    expect(await world.project.status(actionId)).toBe("completed");
  });
});

test("in an outage, only the first call waits for the console", async () => {
  const { pawly, proxy } = await behindProxy({ policy: PolicyService.local(), cloud: { timeoutMs: 1_000 } });
  proxy.fault = () => "hang";
  for (let call = 0; call < 10; call++) expect((await pawly.execute(REPLY)).status).toBe("completed");
  expect(proxy.bodies.length).toBeLessThan(5);
});

test("records that a proxy always refuses reach the console through a later process", async () => {
  const { pawly, proxy, spoolDir } = await behindProxy({ policy: PolicyService.local() });
  proxy.fault = (body) => (body.length > 100_000 ? "too_large" : undefined);
  const { actionId } = await pawly.execute({ ...REPLY, args: { text: "word ".repeat(30_000) } });
  expect(await world.project.status((await pawly.execute(REPLY)).actionId)).toBe("completed");
  await pawly.close();
  expect(await cloudAgent(world.project, { cloud: { spoolDir } }).pawly.flush()).toBe(true);
  expect(await world.project.status(actionId)).toBe("completed");
});

test("a blocked call whose record is neither on disk nor delivered says so", async () => {
  const spoolDir = join(scratchFolder(), "a-file");
  writeFileSync(spoolDir, "");
  const { pawly, proxy } = await behindProxy({ cloud: { spoolDir } });
  proxy.fault = () => "reset";
  expect(await pawly.execute(REPLY)).toMatchObject({
    status: "blocked",
    actionReceipt: { audit: { alerts: [{ code: "audit_unavailable" }] } },
  });
});

test("word that a call never started is recorded, even after a person has settled it", async () => {
  const { api, path } = world.project;
  const { pawly, proxy } = await behindProxy({ cloud: { leaseMs: 1_000 } });
  proxy.fault = (body) =>
    body.includes('"abandon"') ? "reset" : body.includes('"propose"') ? "lose_reply" : undefined;
  const { status, actionId } = await pawly.execute(REPLY);
  await expect.poll(() => world.project.status(actionId)).toBe("in_doubt");
  await api.ok("POST", `${path}/reviews/${actionId}/settlement`, { happened: true });
  proxy.fault = () => undefined;
  await pawly.flush();
  expect([status, (await world.project.receipt(actionId)).late_outcome.error.code]).toEqual([
    "blocked",
    "not_started",
  ]);
});

describe("a spool", () => {
  /** The two records of a call that the console has not heard of. */
  async function undelivered() {
    const { pawly, proxy, spoolDir } = await behindProxy({ policy: PolicyService.local() });
    proxy.fault = () => "reset";
    const { actionId } = await pawly.execute(REPLY);
    await pawly.close();
    const folder = folderOf(spoolDir);
    const text = readdirSync(folder)
      .sort()
      .map((name) => readFileSync(join(folder, name), "utf8"));
    return { actionId, lines: text.join("").trim().split("\n") };
  }

  function agentWith(...lines: string[]) {
    const spoolDir = scratchFolder();
    mkdirSync(folderOf(spoolDir));
    writeFileSync(join(folderOf(spoolDir), "1-0-host-1-a.jsonl"), `${lines.join("\n")}\n`);
    return { folder: folderOf(spoolDir), ...cloudAgent(world.project, { cloud: { spoolDir } }) };
  }

  test("keeps an outcome until another process has delivered its start", async () => {
    const {
      actionId,
      lines: [start, outcome],
    } = await undelivered();
    const { pawly } = agentWith(outcome);
    expect(await pawly.flush()).toBe(false);
    await agentWith(start).pawly.flush();
    expect([await pawly.flush(), await world.project.status(actionId)]).toEqual([true, "completed"]);
  });

  test("moves a record that the console will never take to a file of its own", async () => {
    const { actionId, lines } = await undelivered();
    const { pawly, folder } = agentWith('{"op":"finish"}', "null", ...lines);
    expect([await pawly.flush(), await world.project.status(actionId)]).toEqual([true, "completed"]);
    expect(readdirSync(folder)).toEqual(["refused.jsonl"]);
    expect(readFileSync(join(folder, "refused.jsonl"), "utf8")).toBe('{"op":"finish"}\nnull\n');
  });
});
