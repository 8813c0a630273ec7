// Promise 5: secrets are masked before any record leaves the SDK, on every path.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { AuditService, PolicyService } from "@/sdk/src/index.ts";
import { cloudAgent, REPLY } from "../support/agent.ts";
import { addMember, dumpDatabase, useConsole } from "../support/console.ts";
import { AGENT, PAWPRINT } from "../support/pawprint.ts";
import { faultyProxy } from "../support/proxy.ts";
import { scratchFolder } from "../support/storage.ts";

const world = useConsole();

const PASSWORD = "tr0ub4dor-and-three";
const TOKEN = "ghp_" + "Ab1".repeat(12);

describe.each([
  ["cloud", undefined],
  ["local", PolicyService.local()],
])("under %s policy", (_mode, policy) => {
  test("no secret reaches the wire, the spool, the audit file or a receipt", async () => {
    const proxy = await faultyProxy(world.project.url);
    const spoolDir = scratchFolder();
    const localPath = join(scratchFolder(), "audit.jsonl");
    const skills = {
      safe_reply: ({ password, fail }) => {
        if (fail) throw new Error(`Login with ${password} and ${TOKEN} failed`);
        return { echoed: `used ${password}`, api_key: TOKEN };
      },
      lookup_order: {
        run: () => "never",
        facts: ({ password }) => Promise.reject(new Error(`Bad ${password}`)),
      },
      issue_refund: { run: () => "never", facts: () => ({ note: TOKEN }) },
    };
    const audit = AuditService.cloud({
      apiUrl: proxy.url,
      apiKey: world.project.apiKey,
      localPath,
      spoolDir,
    });
    const { pawly } = cloudAgent(
      { url: proxy.url, apiKey: world.project.apiKey },
      { skills, policy, audit, cloud: { spoolDir } },
    );
    const args = { password: PASSWORD };
    const results = [
      await pawly.execute({
        capability: "safe_reply",
        args,
        context: { headers: { Authorization: `Bearer ${TOKEN}` } },
      }),
      await pawly.execute({
        capability: "safe_reply",
        args: { ...args, fail: true },
        runId: TOKEN,
        idempotencyKey: TOKEN,
      }),
      await pawly.execute({ capability: "lookup_order", args }),
      await pawly.execute({
        capability: "issue_refund",
        args: { command: `git clone https://${TOKEN}@example.com/a` },
      }),
      await pawly.execute({ capability: "delete_customer", args, constraints: { note: TOKEN } }),
      await pawly.execute({ capability: TOKEN }),
      await pawly.execute({ capability: "safe_reply", args: { [TOKEN]: 1n } }),
      await pawly.achieve({ objective: `book a flight with ${TOKEN}` }),
    ];
    expect(results.map(({ status }) => status).join(" ")).toBe(
      "completed failed blocked needs_review blocked needs_review blocked unsupported_goal",
    );
    await pawly.cancel(results[3].actionId, { note: `Rotated ${TOKEN}` });
    await pawly.flush();
    proxy.fault = () => "reset";
    await pawly.execute({ capability: "safe_reply", args });

    const spool = readdirSync(spoolDir, { recursive: true }).filter((name) => name.endsWith(".jsonl"));
    const places = {
      wire: proxy.bodies.join(),
      spool: spool.map((name) => readFileSync(join(spoolDir, name), "utf8")).join(),
      file: readFileSync(localPath, "utf8"),
      receipts: JSON.stringify(results.map(({ actionReceipt, error }) => [actionReceipt, error])),
    };
    for (const [place, text] of Object.entries(places)) {
      expect(text, place).toContain("[secret:");
      expect(text, place).not.toContain(PASSWORD);
      expect(text, place).not.toContain(TOKEN);
    }
  });
});

test("the published redact_keys apply from the first call", async () => {
  await world.project.publish(AGENT, `${PAWPRINT}redact_keys: [voucher]`);
  const proxy = await faultyProxy(world.project.url);
  const { pawly, runs } = cloudAgent({ url: proxy.url, apiKey: world.project.apiKey });
  await pawly.execute({ ...REPLY, args: { voucher: "SPRING-7731" } });
  expect(runs[0].args).toEqual({ voucher: "SPRING-7731" });
  expect(proxy.bodies.join()).not.toContain("SPRING-7731");
});

describe("a reviewed call with a secret", () => {
  const call = { capability: "issue_refund", args: { amount: 40, password: PASSWORD }, idempotencyKey: "k" };

  test("runs with the real value where it was asked, beside an edit of another field", async () => {
    const { pawly, runs } = cloudAgent(world.project);
    const { actionId } = await pawly.execute(call);
    const [{ args }] = await world.project.reviews();
    expect(args).toEqual({ amount: 40, password: "[secret:password]" });
    expect(
      (await world.project.decide(actionId, { decision: "approve", args: { password: "other" } })).status,
    ).toBe(422);
    await world.project.approve(actionId, { args: { ...args, amount: 30 } });
    await pawly.resume(actionId);
    expect(runs[0].args).toEqual({ amount: 30, password: PASSWORD });
  });

  test("is not claimed by a process with only the masked copy, until it makes the call itself", async () => {
    const { actionId } = await cloudAgent(world.project).pawly.execute(call);
    await world.project.approve(actionId);
    const other = cloudAgent(world.project);
    expect((await other.pawly.resume(actionId)).error.code).toBe("secret_unavailable");
    expect(await world.project.status(actionId)).toBe("approved");
    await other.pawly.execute(call);
    expect(other.runs.map(({ args }) => args)).toEqual([call.args]);
  });
});

test("personal data is exact for those who decide, and is gone from the database once the action ends", async () => {
  const address = "someone.private@example.com";
  const pawprint = `id: a
capabilities: [{ name: issue_refund, title: "Refund {args.to}" }]
protection: { assets: [customer_data] }
limits: [{ name: each, per: args.to, max: 0, then: ask_first }]`;
  const { pawly } = cloudAgent(world.project, { pawprint, skills: { issue_refund: (args) => args } });
  const { actionId } = await pawly.execute({ capability: "issue_refund", args: { to: address } });
  expect((await world.project.reviews())[0]).toMatchObject({
    args: { to: address },
    title: `Refund ${address}`,
  });
  const viewer = await addMember(world.platform, world.project, "viewer");
  expect(JSON.stringify(await viewer.reviews())).not.toContain(address);

  await world.project.approve(actionId, { note: `Spoke to ${address}, who gave ${TOKEN}` });
  expect(
    (
      await cloudAgent(world.project, { pawprint, skills: { issue_refund: (args) => args } }).pawly.resume(
        actionId,
      )
    ).result,
  ).toEqual({ to: address });
  await expect.poll(() => world.project.status(actionId)).toBe("completed");
  const everything = await dumpDatabase(world.platform);
  expect(everything).toContain("[personal:email]");
  for (const gone of [address, TOKEN, PASSWORD]) expect(everything).not.toContain(gone);
});

test("an outcome is masked by what is known when it runs: a later Pawprint, an edit, fresh facts", async () => {
  const run = (args) => Promise.reject(new Error(`${args.voucher} ${args.password} session-of-the-claim`));
  const facts = vi.fn().mockReturnValueOnce({}).mockReturnValue({ api_key: "session-of-the-claim" });
  const { pawly } = cloudAgent(world.project, {
    skills: { issue_refund: { run, facts }, safe_reply: () => ({ voucher: "VCH-LATER-77" }) },
    pawprint: "id: a",
  });
  const waiting = ["issue_refund", "safe_reply"].map((capability) =>
    pawly.execute({ capability, waitMs: 20_000 }),
  );
  await expect.poll(world.project.reviews).toHaveLength(2);
  await world.project.publish("a", "id: a\ndefault: auto\nredact_keys: [voucher]");
  await expect.poll(() => JSON.stringify(pawly.decide({ capability: "x" }))).toContain("published");
  for (const { action_id } of await world.project.reviews())
    await world.project.approve(action_id, { args: { password: PASSWORD } });
  const results = await Promise.all(waiting);
  expect(results.map(({ status }) => status).sort()).toEqual(["completed", "failed"]);
  expect(JSON.stringify(results)).not.toContain(PASSWORD);
  await pawly.flush();
  expect(await dumpDatabase(world.platform)).not.toMatch(
    new RegExp(`${PASSWORD}|VCH-LATER|session-of-the-claim`),
  );
});
