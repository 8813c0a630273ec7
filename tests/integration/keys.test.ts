import { expect, test } from "vitest";
import { cloudAgent, REFUND, REPLY } from "../support/agent.ts";
import { dumpDatabase, useConsole } from "../support/console.ts";
import { AGENT, PAWPRINT } from "../support/pawprint.ts";

const world = useConsole();

const keys = (method, rest = "", body?) =>
  world.project.api.send(method, `${world.project.path}/keys${rest}`, body);
const create = async (fields = {}) => (await keys("POST", "", { name: "Worker", ...fields })).body;
const listed = async ({ id }) => (await keys("GET")).body.items.find((key) => key.id === id);
const agentWith = ({ api_key }, options?) =>
  cloudAgent({ url: world.project.url, apiKey: api_key }, options).pawly;
const outcome = async (pawly, call = REPLY) => {
  const { status, error } = await pawly.execute(call);
  return error?.code ?? status;
};

test("a key is shown once, stored only as a hash, and listed with its prefix and last use", async () => {
  const key = await create();
  expect(await listed(key)).toMatchObject({ name: "Worker", status: "active", last_used_at: null });
  expect(key.api_key.startsWith(key.prefix)).toBe(true);
  expect(await outcome(agentWith({ api_key: ` ${key.api_key}\n` }))).toBe("completed");
  expect((await listed(key)).last_used_at).not.toBeNull();

  const kept = JSON.stringify(await listed(key)) + (await dumpDatabase(world.platform));
  for (const secret of [key.api_key, world.project.token]) expect(kept).not.toContain(secret.slice(0, 30));
});

test("a revoked key is refused at once, also while it waits and for lookups", async () => {
  const key = await create();
  const pawprint = PAWPRINT.replace("lookup_order,", "{ name: lookup_order, read_only: true },");
  const pawly = agentWith(key, { pawprint });
  const waiting = pawly.execute({ ...REFUND, waitMs: 50_000 });
  await expect.poll(world.project.reviews).toHaveLength(1);

  expect((await keys("DELETE", `/${key.id}`)).body.status).toBe("revoked");
  expect(await outcome(agentWith(key))).toBe("key_revoked");
  expect(await waiting).toMatchObject({ status: "held", error: { code: "key_revoked" } });
  expect(await outcome(pawly, { capability: "lookup_order" })).toBe("key_revoked");
});

test("a key that expires is refused from then on, also while it waits", async () => {
  const pawly = agentWith(await create({ expires_at: new Date(Date.now() + 2_000).toISOString() }));
  expect((await pawly.execute({ ...REFUND, waitMs: 50_000 })).error.code).toBe("key_expired");
  expect(
    (await keys("POST", "", { name: "Late", expires_at: "2020-01-01T00:00:00Z" })).body.error.message,
  ).toContain("future");
});

test("a pinned key serves its own agent only", async () => {
  const key = await create({ agent: AGENT });
  expect(await outcome(agentWith(key))).toBe("completed");
  expect(await outcome(agentWith(key, { pawprint: "id: other\ndefault: auto" }))).toBe("wrong_agent");
});

test("rotation keeps the name and pin, and both keys work until the overlap ends", async () => {
  const old = await create({ agent: AGENT });
  const { body: fresh } = await keys("POST", `/${old.id}/rotate`, { overlap_seconds: 3 });
  expect(fresh).toMatchObject({ name: "Worker", agent: AGENT, expires_at: null });
  const [before, after] = [agentWith(old), agentWith(fresh)];
  expect([await outcome(before), await outcome(after)]).toEqual(["completed", "completed"]);
  expect((await keys("POST", `/${old.id}/rotate`)).status).toBe(409);

  await expect.poll(() => outcome(before), { interval: 250 }).toBe("key_expired");
  expect(await outcome(after)).toBe("completed");
  expect(await listed(old)).toMatchObject({ status: "expired", replaced_by: fresh.id });
});

test("projects can be renamed, and each change to a project or key is in the ledger", async () => {
  const { api, path, id } = world.project;
  await api.ok("PATCH", path, { name: "  Billing  " });
  expect((await api.ok("GET", "/v1/projects")).items.find((project) => project.id === id).name).toBe(
    "Billing",
  );
  const key = await create();
  await keys("POST", `/${key.id}/rotate`);
  await keys("DELETE", `/${key.id}`);
  const events = await world.platform.db.prisma.ledgerEvent.findMany({
    where: { projectId: id },
    orderBy: { seq: "asc" },
    skip: 2,
  });
  expect(events.map(({ type }) => type)).toEqual([
    "project_renamed",
    "key_created",
    "key_created",
    "key_rotated",
    "key_revoked",
  ]);
  for (const { content } of events) expect(JSON.parse(content).actor.name).toBe("owner@example.com");
});
