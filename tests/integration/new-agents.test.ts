// Once a project has a published Pawprint, no key gets out from under it by making up an agent id.
import { expect, test } from "vitest";
import { sha256 } from "@/lib/platform/ids.ts";
import { PolicyService } from "@/sdk/src/index.ts";
import { cloudAgent } from "../support/agent.ts";
import { addProject, apiClient } from "../support/api.ts";
import { addMember, useConsole } from "../support/console.ts";
import { sent } from "../support/python.ts";
import { startReceiver } from "../support/receiver.ts";
import { scratchFolder } from "../support/storage.ts";

const world = useConsole();
const REFUSED = { status: "blocked", error: { code: "agent_not_accepted" } };
const [WIPE, LOOK] = [{ capability: "delete_customer" }, { capability: "lookup_order" }];

const fileOf = (id) => `id: ${JSON.stringify(id)}
capabilities: [delete_customer, { name: lookup_order, read_only: true }]
boundaries: { auto: [delete_customer, lookup_order] }
`;
const agentCalled = (id, more = {}) => cloudAgent(world.project, { pawprint: fileOf(id), ...more });
const publishDesk = () => world.project.publish("desk", "id: desk\nboundaries: { never: [delete_customer] }");
const asKey = (path, body) => apiClient(world.project.url, world.project.apiKey).send("POST", path, body);
const acceptPath = (id) => `${world.project.path}/pawprints/${encodeURIComponent(id)}/accept`;
const waiting = async () =>
  (await world.project.api.ok("GET", `${world.project.path}/waiting-agents`)).items.map(({ agent }) => agent);

test("a new id is refused with a link, whatever it calls, and runs once it is accepted", async () => {
  const { api, id, path } = world.project;
  await publishDesk();
  const { pawly, runs } = agentCalled("desk 2");
  for (const call of [WIPE, LOOK, WIPE]) {
    const result = await pawly.execute(call);
    expect(result).toMatchObject(REFUSED);
    expect(result.error.message).toContain(`/p/${id}/pawprints/desk%202/accept`);
    await pawly.flush();
  }
  expect(runs).toEqual([]);
  expect(await waiting()).toEqual(["desk 2"]);
  expect((await api.ok("GET", `${path}/pawprints`)).items).toMatchObject([{ agent: "desk" }]);

  await api.ok("POST", acceptPath("desk 2"));
  for (const call of [LOOK, WIPE]) expect((await pawly.execute(call)).status).toBe("completed");
  expect(await waiting()).toEqual([]);
  expect((await api.ok("GET", "/v1/activity?q=type:agent_accepted")).items).toMatchObject([
    { data: { agent: "desk 2" } },
  ]);
});

test("ids that were recorded, are published or are pinned need no accepting, in their own project", async () => {
  const { api, path, publish } = world.project;
  await agentCalled("old").pawly.execute(WIPE);
  await asKey("/v1/actions:ingest", sent({ agent_id: "ingested" }));
  await publishDesk();
  await publish("published", fileOf("published"));
  await api.ok("POST", `${path}/keys`, { name: "Pinned", agent: "pinned" });
  const ids = ["old", "ingested", "published", "pinned"];
  for (const id of ids) expect((await agentCalled(id).pawly.execute(WIPE)).status, id).toBe("completed");

  world.project = await addProject(world.project);
  await publishDesk();
  for (const id of [...ids, "Desk"]) expect(await agentCalled(id).pawly.execute(WIPE)).toMatchObject(REFUSED);
});

test("a new id's records are kept, and don't accept it, even at the next publication", async () => {
  await publishDesk();
  expect((await asKey("/v1/actions:ingest", sent({ agent_id: "desk2" }))).status).toBe(200);
  const reporter = agentCalled("desk2", { policy: PolicyService.local() }).pawly;
  await reporter.execute(LOOK);
  await reporter.flush();
  expect(await world.project.search("agent:desk2")).toHaveLength(2);
  const file = { hash: sha256(fileOf("desk2")), source: fileOf("desk2") };
  expect((await asKey("/v1/agent/skills/report", { agent: "desk2", file, skills: [] })).status).toBe(403);

  await publishDesk();
  expect(await agentCalled("desk2").pawly.execute(WIPE)).toMatchObject(REFUSED);
  expect(await world.platform.db.prisma.pawprintFile.count({ where: { agent: "desk2" } })).toBe(0);
});

test("an agent that connected before the first publication, and has no record, is refused from then on", async () => {
  const file = { hash: sha256(fileOf("early")), source: fileOf("early") };
  const { body } = await asKey("/v1/agent/commands", { agent: "early", file, commands: [] });
  const watching = asKey("/v1/agent/watch", { agent: "early", actions: {}, policy_stamp: body.policy.stamp });
  await publishDesk();
  const request = { call: WIPE };
  const commands = [{ op: "propose", action_id: "act_early", token: "t".repeat(16), request }];
  const proposed = await asKey("/v1/agent/commands", { agent: "early", file: { hash: file.hash }, commands });
  for (const answer of [await watching, proposed])
    expect(answer).toMatchObject({ status: 403, body: { error: REFUSED.error } });
  expect(await world.project.search()).toEqual([]);
});

test("an agent that was refused doesn't fall back to its own file in an outage", async () => {
  await publishDesk();
  const refusal = await asKey("/v1/agent/watch", { agent: "desk2", actions: {} });
  const proxy = await startReceiver();
  proxy.answerWith(403, JSON.stringify(refusal.body));
  const cloud = {
    apiKey: world.project.apiKey,
    apiUrl: new URL(proxy.url).origin,
    spoolDir: scratchFolder(),
  };
  const policy = PolicyService.cloud({ ...cloud, whenUnreachable: "local" });
  const { pawly, runs } = agentCalled("desk2", { policy, cloud });
  expect(await pawly.execute(WIPE)).toMatchObject(REFUSED);
  proxy.stop();
  for (const call of [WIPE, LOOK]) expect(await pawly.execute(call)).toMatchObject(REFUSED);
  expect(runs).toEqual([]);
});

test("neither a key nor a reviewer can accept an agent", async () => {
  await publishDesk();
  const reviewer = await addMember(world.platform, world.project, "reviewer");
  expect((await asKey(acceptPath("desk2"), {})).status).toBe(403);
  expect((await reviewer.api.send("POST", acceptPath("desk2"))).status).toBe(403);
  expect(await agentCalled("desk2").pawly.execute(WIPE)).toMatchObject(REFUSED);
});

test("only the last 100 ids wait, and one that is off the list can still be accepted", async () => {
  const { api, path, id: projectId } = world.project;
  await publishDesk();
  for (let n = 0; n < 120; n++) await asKey("/v1/agent/watch", { agent: `made-up-${n}`, actions: {} });
  expect(await world.platform.db.prisma.waitingAgent.count({ where: { projectId } })).toBe(100);
  await api.ok("DELETE", `${path}/waiting-agents/made-up-119`);
  expect((await waiting())[0]).toBe("made-up-118");
  await api.ok("POST", acceptPath("made-up-0"));
  expect((await agentCalled("made-up-0").pawly.execute(WIPE)).status).toBe("completed");
  expect(await agentCalled("made-up-119").pawly.execute(WIPE)).toMatchObject(REFUSED);
});
