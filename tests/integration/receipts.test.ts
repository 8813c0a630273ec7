import { expect, test } from "vitest";
import { cloudAgent, REPLY } from "../support/agent.ts";
import { useConsole } from "../support/console.ts";

const world = useConsole();

async function history() {
  const skills = {
    safe_reply: ({ fail }) => (fail ? Promise.reject(new Error("Mailbox overflowed")) : { ticket: "ZD-991" }),
  };
  const { pawly } = cloudAgent(world.project, { skills });
  const ids = {
    sent: await pawly.execute({
      capability: "safe_reply",
      args: { text: "Merci pour le café" },
      runId: "chat 1",
    }),
    failed: await pawly.execute({ capability: "safe_reply", args: { fail: true } }),
    rejected: await pawly.achieve({ objective: "refund order #W2378156", args: { to: "mia@example.com" } }),
    pending: await pawly.execute({
      capability: "stripe.refund",
      args: { why: "重复扣款", link: "https://shop.example/a" },
    }),
    blocked: await pawly.execute({ capability: "delete_customer", context: { customer: 4471 } }),
  };
  await world.project.reject(ids.rejected.actionId, "Looks fraudulent");
  await pawly.flush();
  const names = new Map(Object.entries(ids).map(([name, { actionId }]) => [actionId, name]));
  return {
    ids,
    find: async (q) => (await world.project.search(q)).map(({ action_id }) => names.get(action_id)).join(" "),
  };
}

test("receipts are found by their words and their status, newest first", async () => {
  const { ids, find } = await history();
  const expected = {
    "": "blocked pending rejected failed sent",
    refund: "pending rejected",
    CAFE: "sent",
    "zd-991": "sent",
    overflowed: "failed",
    fraudulent: "rejected",
    "#W2378156": "rejected",
    "mia@example.com": "rejected",
    扣款: "pending",
    "https://shop.example/a": "pending",
    4471: "blocked",
    [ids.failed.actionId]: "failed",
    "status:blocked": "blocked",
    "status:needs_review": "pending",
    "Status:Failed,completed": "failed sent",
    "refund status:rejected": "rejected",
    "capability:safeReply": "failed sent",
    'run:"chat 1" agent:support-worker': "sent",
    "agent:support": "",
    "refund café": "",
    "'; DROP TABLE actions; --": "",
  };
  for (const [q, names] of Object.entries(expected)) expect(await find(q), q).toBe(names);
  expect(
    (await world.project.api.ok("GET", `${world.project.path}/receipts?status=failed`)).items,
  ).toHaveLength(1);
});

test.each([
  ["status:blokced", "blocked"],
  ["stauts:blocked", "status:"],
  ["status: blocked", "needs a value"],
  ["?!", "no word"],
])("the search %s gets a message, not an empty list", async (q, cause) => {
  const { status, body } = await world.project.api.send(
    "GET",
    `${world.project.path}/receipts?q=${encodeURIComponent(q)}`,
  );
  expect([status, body.error.code]).toEqual([400, "invalid_query"]);
  expect(body.error.message).toContain(cause);
});

test.each(["", "hello"])("paging through %j is stable while receipts arrive", async (q) => {
  const { pawly } = cloudAgent(world.project);
  const made = await Promise.all(Array.from({ length: 250 }, () => pawly.execute(REPLY)));
  const seen = [];
  for (let cursor = ""; cursor !== null;) {
    const page = await world.project.api.ok(
      "GET",
      `${world.project.path}/receipts?q=${q}&limit=50${cursor && `&cursor=${cursor}`}`,
    );
    seen.push(...page.items.map(({ action_id }) => action_id));
    cursor = page.next_cursor;
    await pawly.execute(REPLY);
  }
  expect(seen).toEqual(made.map(({ actionId }) => actionId).reverse());
});

test("the stream of changes names a project when an agent asks in it", async () => {
  const response = await fetch(`${world.project.url}/v1/changes`, {
    headers: { authorization: `Bearer ${world.project.token}` },
  });
  let text = "";
  const stop = new AbortController();
  const sink = new WritableStream({ write: (chunk) => void (text += Buffer.from(chunk)) });
  const reading = response.body.pipeTo(sink, { signal: stop.signal }).catch(() => {});
  const mentions = () => text.split(world.project.id).length - 1;
  await expect.poll(mentions).toBe(1);
  await cloudAgent(world.project).pawly.execute({ capability: "issue_refund" });
  await expect.poll(mentions).toBe(2);
  stop.abort();
  await reading;
});
