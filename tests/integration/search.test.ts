import { expect, test } from "vitest";
import { writeFilter } from "@/lib/search/language/syntax.ts";
import { cloudAgent, REPLY } from "../support/agent.ts";
import { addMember, useConsole } from "../support/console.ts";
import { writeEvents } from "../support/reported.ts";

const world = useConsole();
const ask = (path, query) =>
  world.project.api.send("GET", `${world.project.path}/${path}?${new URLSearchParams(query)}`);
const download = (query) =>
  fetch(`${world.project.url}${world.project.path}/receipts/export?${new URLSearchParams(query)}`, {
    headers: { authorization: `Bearer ${world.project.token}` },
  });
const write = (receipts) =>
  writeEvents(
    world.platform,
    world.project.id,
    receipts.map(({ args, ...rest }, n) => ({
      action_id: `act_${n}`,
      status: "completed",
      call: { capability: "pay", args },
      ...rest,
    })),
  );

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
    rejected: await pawly.achieve({
      objective: "refund order #W2378156",
      args: { to: "mia@example.com", amount: "120.50", items: [{ id: 7 }, { id: 8 }] },
    }),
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
    "status:failed status:blocked": "blocked failed",
    "-status:failed,completed NOT refund": "blocked",
    "café OR status:blocked": "blocked sent",
    '"pour le café"': "sent",
    '"café pour"': "",
    "“refund order” AND fraud*": "rejected",
    "capability:stripe.*": "pending",
    "args.amount > 100": "rejected",
    "args.amount:<=120.49": "",
    "args.amount=120.50 args.to:MIA@example.com": "rejected",
    "args.items.1.id:8": "rejected",
    "args.items.0.id:8": "",
    "args.items.id:8,9": "rejected",
    "args.fail!=true capability:safe_reply": "sent",
    "context.customer:4471": "blocked",
    "result.ticket:zd-*": "sent",
    "has:args.link": "pending",
    "reviewer:owner": "rejected",
    "reviewer:me review_time<1m": "rejected",
    "duration>=0": "failed sent",
    'rule:"never: delete_customer" reason:boundary_never decision:never': "blocked",
    "event:review_requested source:console": "pending rejected",
    "source:imported": "",
    "after:7d risk>=0.7": "blocked",
    "before:yesterday": "",
    [`${world.project.url}/p/${world.project.id}/receipts/${ids.sent.actionId}`]: "sent",
    "refund café": "",
    "args.amount:120.5": "rejected",
    "args.amount:120": "",
    "refund -120x": "pending rejected",
    "refund -120*": "pending",
    "refund status:blocked capability:issue_refund args.amount>100 reviewer:owner -agent:test after:2027-01-01":
      "",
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
  ["amount>100", "args.amount>100"],
  ["amount>-5", "args.amount>-5"],
  ["amount<.5", "args.amount<.5"],
  ["amount>$100", "args.amount>"],
  ["arg.amount:5", '"args.amount:"'],
  ["args.amount>lots", "a number"],
  ["args.amount>1,000", "without commas"],
  ["duration>5", "250ms"],
  ["after:2027-02-30", "no such date"],
  ["after:01/02/2027", "2027-01-31"],
  ["after:2027-01-02 before:2027-01-01", "No time is left"],
  ["-reviewer:nobody", "no reviewer nobody"],
  ["*fund", "can only end"],
  ["(a OR b) c", "no brackets"],
])("the search %s gets a message, not an empty list", async (q, cause) => {
  const { status, body } = await world.project.api.send(
    "GET",
    `${world.project.path}/receipts?q=${encodeURIComponent(q)}`,
  );
  expect([status, body.error.code]).toEqual([400, "invalid_query"]);
  expect(body.error.message).toContain(cause);
});

test("an empty list says which name or field no receipt has", async () => {
  await history();
  for (const [q, hint] of [
    ["args.amuont>1", 'No receipt has the field args.amuont. Did you mean "args.amount"?'],
    ["capability:safe_repyl", 'No receipt has capability:safe_repyl. Did you mean "safe_reply"?'],
    ["stauts=blocked", expect.stringContaining('Did you mean "status:blocked"?')],
    ["amount=40", expect.stringContaining("args.amount:40")],
    ["status :blocked", expect.stringContaining("no space")],
    ["capability:safe_reply status:blocked", undefined],
  ])
    expect((await ask("receipts", { q })).body).toEqual({ items: [], next_cursor: null, hint });
  expect((await ask("receipts", { q: "reviewer:onwer" })).body.error.message).toContain(
    'Did you mean "owner"?',
  );
});

test("completion offers values as they were spelled, the commonest first, and fields", async () => {
  await history();
  const offered = async (filter, start) => (await ask("receipts/values", { filter, start })).body.items;
  expect(await offered("capability", "S")).toEqual(["safe_reply", "stripe.refund"]);
  expect(await offered("has", "args.it")).toEqual(["args.items", "args.items.id"]);
  expect(await offered("args.why", "重")).toEqual(["重复扣款"]);
});

test("days are those of the time zone, and a wrong clock doesn't reorder the list", async () => {
  const times = [
    "2026-03-29T21:30:00Z",
    "2026-03-28T23:30:00Z",
    "2026-03-29T22:30:00Z",
    "2999-01-01T00:00:00Z",
  ];
  await write(times.map((at) => ({ at })));
  const on = async (tz) =>
    (await ask("receipts", { q: "on:2026-03-29", tz })).body.items.map(({ action_id }) => action_id);
  expect(await on("Europe/Oslo")).toEqual(["act_1", "act_0"]);
  expect(await on("UTC")).toEqual(["act_2", "act_0"]);
  expect((await ask("receipts", { tz: "Mars/Olympus" })).body.error.message).toContain("time zone");

  const { body } = await ask("receipts/histogram", {
    q: "after:2026-03-01 before:2026-04-15",
    tz: "Europe/Oslo",
  });
  expect(body.buckets.filter(({ count }) => count > 0)).toEqual([
    { start: "2026-03-28T23:00:00.000Z", end: "2026-03-29T22:00:00.000Z", count: 2 },
    { start: "2026-03-29T22:00:00.000Z", end: "2026-03-30T22:00:00.000Z", count: 1 },
  ]);
  expect((await ask("receipts/histogram", {})).body.total).toBe(4);
});

test("a clock that was never set doesn't stretch the chart", async () => {
  const hourAgo = Date.now() - 3_600_000;
  await write([5_000, Date.UTC(2000, 0), hourAgo].map((at) => ({ at: new Date(at).toISOString() })));
  const drawn = ({ buckets }) => buckets.reduce((sum, { count }) => sum + count, 0);
  const { body } = await ask("receipts/histogram", {});
  expect([body.total, drawn(body)]).toEqual([3, 1]);
  expect(hourAgo - Date.parse(body.buckets[0].start)).toBeLessThan(300_000);
  expect(drawn((await ask("receipts/histogram", { q: "before:2001" })).body)).toBe(2);
});

test("a phrase is found only where all of its words stand together", async () => {
  const { pawly } = cloudAgent(world.project);
  const said = [
    { to: "mia@example.org", cc: "bob@example.com" },
    { text: "do not refund, and refund twice if not paid" },
    { text: "请退款。付款给他" },
    { to: "mia@example.com", text: "not now, so do not refund twice", note: "请退款给他" },
  ];
  const ids = [];
  for (const args of said) ids.push((await pawly.execute({ capability: "safe_reply", args })).actionId);
  for (const q of ["mia@example.com", '"not refund twice"', '"do not refund tw"*', "退款给他"]) {
    expect(
      (await world.project.search(q)).map(({ action_id }) => ids.indexOf(action_id)),
      q,
    ).toEqual([3]);
    expect((await ask("receipts/histogram", { q: `-${q}` })).body.total, q).toBe(3);
  }
});

test("a number is found however many zeros end it", async () => {
  await write(["100.00", 100, "100", "100.01", 1000, "-2.50", -2.5, 2.5].map((n) => ({ args: { n } })));
  const find = async (q) => (await world.project.search(q)).map(({ action_id }) => action_id.at(-1)).join("");
  const expected = { ":100": "210", ":100.0": "210", ":-2.5": "65", "<-2": "65", "!=100": "76543" };
  for (const [q, found] of Object.entries(expected)) expect(await find(`args.n${q}`), q).toBe(found);
});

test("any value is found by the filter that names it, and by no other", async () => {
  const long = "长".repeat(900);
  const values = ["", "a\0b", "\uffff", "𐐀", "tab\tline\n", '\\0009"', "a,b*", `${long}1`, `${long}2`];
  await write(
    values.map((value) => ({
      run_id: value,
      args: { "odd key": value, [long]: [value], "\ud800": "\udc00" },
    })),
  );
  for (const [n, value] of values.entries()) {
    for (const q of [writeFilter("run", value), writeFilter("args.odd_key", value)])
      expect(
        (await world.project.search(q)).map(({ action_id }) => action_id),
        q,
      ).toEqual([`act_${n}`]);
  }
});

test("an export has every match once, and no cell that is a formula", async () => {
  const goals = ["=1+1", " @SUM(A1)", "a;-2+3", 'say "hi",\n+4', "plain", "\0=5", `b;${" ".repeat(70)}=6`];
  await write([
    ...goals.map((objective) => ({ call: { capability: "sheet", objective, args: { a: "b;=c" } } })),
    ...Array.from({ length: 600 }, (_, n) => ({ args: { n } })),
  ]);
  const lines = (await (await download({ q: "args.n>=50", format: "jsonl" })).text()).trimEnd().split("\n");
  expect(lines.map((line) => JSON.parse(line).args.n)).toEqual(
    Array.from({ length: 550 }, (_, n) => 599 - n),
  );

  const csv = await (await download({ q: "capability:sheet" })).text();
  expect(csv.split("\r\n")).toHaveLength(9);
  for (const cell of [
    "'=1+1",
    "' @SUM(A1)",
    "a;'-2+3",
    `"say ""hi"",\n'+4"`,
    "plain",
    "'\0=5",
    `b;'${" ".repeat(70)}=6`,
    '"{""a"":""b\\u003b=c""}"',
  ])
    expect(csv).toContain(`,${cell},`);
  expect((await download({ q: "status:nope" })).status).toBe(400);
});

test("a saved search is its owner's, until it is shared", async () => {
  const { api, path } = world.project;
  const viewer = (await addMember(world.platform, world.project, "viewer")).api;
  const save = (who, search) => who.send("POST", `${path}/searches`, search);
  const seenBy = async (who) =>
    (await who.ok("GET", `${path}/searches`)).items.map(({ name, q }) => `${name} ${q}`);
  const own = await save(api, { name: "Own", q: "a" });
  await save(api, { name: "Ours", q: "b" });
  const shared = await save(api, { name: "Ours", q: "c", shared: true });
  expect([await seenBy(api), await seenBy(viewer)]).toEqual([["Ours c", "Own a"], ["Ours c"]]);

  const answers = [
    await save(viewer, { name: "Mine", shared: true }),
    await save(viewer, { name: "Mine", q: "status:nope" }),
    await viewer.send("DELETE", `${path}/searches/${own.body.id}`),
    await viewer.send("DELETE", `${path}/searches/${shared.body.id}`),
    await api.send("DELETE", `${path}/searches/${shared.body.id}`),
  ];
  expect(answers.map(({ status }) => status)).toEqual([403, 400, 404, 403, 200]);
  expect(await seenBy(viewer)).toEqual([]);
});

test("administrative events are searched in the same way", async () => {
  const { api, path, id } = world.project;
  await api.ok("POST", `${path}/keys`, { name: "Zürich billing" });
  const find = (q) => api.send("GET", `/v1/activity?${new URLSearchParams({ q: `project:${id} ${q}` })}`);
  const types = async (q) => (await find(q)).body.items.map(({ type }) => type).join(" ");
  expect(await types("zurich bill* actor:owner after:1h")).toBe("key_created");
  expect(await types("-type:key")).toBe("project_created");
  expect(await types("before:1h")).toBe("");
  expect((await find("actr:owner")).body.error.message).toContain('Did you mean "actor"?');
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

test("a status that changes between pages repeats nothing, and erased content is in no answer", async () => {
  const { project } = world;
  const { pawly } = cloudAgent(project);
  const ids = [];
  for (const patient of ["Ada", "Bodil", "Cyrus", "Dara"])
    ids.push((await pawly.execute({ capability: "issue_refund", args: { patient } })).actionId);
  const page = async (more) => (await ask("receipts", { q: "status:pending", limit: 2, ...more })).body;
  const first = await page({});
  for (const id of [ids[1], ids[3]]) await project.reject(id, "No");
  const { items } = await page({ cursor: first.next_cursor });
  expect([...first.items, ...items].map(({ args }) => args.patient)).toEqual(["Dara", "Cyrus", "Ada"]);

  const told = async () => [
    JSON.stringify((await ask("receipts/values", { filter: "args.patient" })).body),
    JSON.stringify((await ask("receipts", { q: "args.patient:bodi" })).body),
    JSON.stringify((await ask("receipts", { q: "bod*" })).body),
    await (await download({ format: "csv" })).text(),
    await (await download({ format: "jsonl" })).text(),
  ];
  for (const text of await told()) expect(text).toMatch(/bodil/i);
  await project.api.ok("DELETE", `${project.path}/receipts/${ids[1]}/content`);
  for (const text of await told()) expect(text).not.toMatch(/bodil/i);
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
