import { expect, test } from "vitest";
import { OutcomeUnknown, PolicyService } from "@/sdk/src/index.ts";
import { cloudAgent, REFUND, REPLY } from "../support/agent.ts";
import { addProject, OWNER } from "../support/api.ts";
import { useConsole } from "../support/console.ts";
import { addChannel, LOOPBACK_ALLOWED, outboxAtRest } from "../support/notifications.ts";
import { AGENT, PAWPRINT } from "../support/pawprint.ts";
import { agentProcesses } from "../support/processes.ts";

const world = useConsole(() => LOOPBACK_ALLOWED);

async function told(channel) {
  await outboxAtRest(world.platform, world.project);
  return channel
    .events()
    .map(({ type, data }) => `${type} ${data.status}`)
    .sort();
}

test("a serverless app resumes on action.decided, and the skill runs once however often that comes", async () => {
  const { project, platform } = world;
  const channel = await addChannel(project, "webhook");
  const runs = [];
  const resumed = [];
  channel.receiver.answer = async (response, received) => {
    const { type, data } = channel.verify(received);
    if (type === "action.decided") {
      const skills = { issue_refund: (args) => void runs.push(args) };
      resumed.push((await newAgent(skills).resume(data.action_id)).status);
    }
    response.end();
  };
  const newAgent = (skills) => cloudAgent(project, { skills }).pawly;

  const asker = agentProcesses(project).start({ calls: [{ ...REFUND, runId: "chat-7" }] });
  const { actionId } = await asker.nextResult();
  expect(await asker.exited).toBe(0);
  await project.approve(actionId, { args: { amount: 25 }, note: "Half" });
  await expect.poll(channel.events).toHaveLength(3);
  await outboxAtRest(platform, project);
  const decided = (await channel.log()).find(({ type }) => type === "action.decided");
  await project.api.ok("POST", `${project.path}/deliveries/${decided.id}/retry`);

  expect([runs, resumed]).toEqual([[{ ...REFUND.args, amount: 25 }], ["completed", "completed"]]);
  expect(await told(channel)).toEqual([
    "action.decided approved",
    "action.decided approved",
    "action.finished completed",
    "review.requested pending",
  ]);
  const [first, second] = channel.receiver.requests.filter(
    ({ headers }) => headers["webhook-id"] === decided.id,
  );
  expect(second.body).toBe(first.body);
  expect(channel.verify(first)).toEqual({
    type: "action.decided",
    timestamp: expect.stringMatching(/^\d{4}-.*Z$/),
    data: {
      project_id: project.id,
      action_id: actionId,
      agent: AGENT,
      capability: "issue_refund",
      status: "approved",
      version: 3,
      run_id: "chat-7",
      executor: "skill",
      url: `${project.url}/p/${project.id}/reviews/${actionId}`,
      decided_by: { id: expect.any(String), name: OWNER.email },
      note: "Half",
    },
  });
});

test("an approval that a pause held is announced again when that pause is lifted", async () => {
  const { project, platform } = world;
  const channel = await addChannel(project, "webhook", { events: ["action.decided"] });
  const { pawly, runs } = cloudAgent(project);
  const { actionId } = await pawly.execute(REFUND);
  channel.receiver.answer = async (response) => void (await pawly.resume(actionId), response.end());
  const pause = async (paused, agent?) => {
    await project.api.ok("PUT", `${project.path}/pauses`, { paused, agent });
    await outboxAtRest(platform, project);
  };
  await pause(true);
  await pause(true, AGENT);
  await project.approve(actionId);
  await pause(true, "another");
  await pause(false, "another");
  await pause(false);
  expect([channel.events().length, runs.length]).toEqual([1, 0]);
  await pause(false, AGENT);
  expect([channel.events().length, runs.length]).toEqual([2, 1]);
  const [first, second] = channel.receiver.requests;
  expect(second.body).toBe(first.body);
  expect(second.headers["webhook-id"]).not.toBe(first.headers["webhook-id"]);
});

test("rejection, cancellation and expiry are decisions too", async () => {
  const { project } = world;
  const channel = await addChannel(project, "webhook", { events: ["action.decided"] });
  const { pawly } = cloudAgent(project);
  await project.reject((await pawly.execute(REFUND)).actionId);
  await pawly.cancel((await pawly.execute(REFUND)).actionId);
  await cloudAgent(project, { pawprint: `${PAWPRINT}review: { expires_after: 1s }` }).pawly.execute(REFUND);
  await expect.poll(channel.events).toHaveLength(3);
  expect(await told(channel)).toEqual([
    "action.decided cancelled",
    "action.decided expired",
    "action.decided rejected",
  ]);
});

test("an escalation names its group", async () => {
  const channel = await addChannel(world.project, "webhook", { events: ["review.escalated"] });
  await cloudAgent(world.project, {
    pawprint: `${PAWPRINT}review: { escalate: { after: 1s, to: leads } }`,
  }).pawly.execute(REFUND);
  await expect
    .poll(channel.events)
    .toMatchObject([{ type: "review.escalated", data: { status: "pending", escalated_to: ["leads"] } }]);
});

test("action.finished covers what came before a person, and the rest only if asked", async () => {
  const { project } = world;
  const events = ["action.finished"];
  const [usual, all] = [
    await addChannel(project, "webhook", { events }),
    await addChannel(project, "webhook", { events, all_actions: true }),
  ];
  const { pawly } = cloudAgent(project, {
    skills: { lookup_order: () => Promise.reject(new OutcomeUnknown("No answer")) },
  });
  await pawly.execute(REPLY);
  await pawly.execute({ capability: "delete_customer" });
  const doubtful = await pawly.execute({ capability: "lookup_order" });
  await pawly.flush();
  await project.api.ok("POST", `${project.path}/reviews/${doubtful.actionId}/settlement`, {
    happened: false,
  });
  expect(await told(usual)).toEqual(["action.finished failed"]);
  expect(await told(all)).toEqual([
    "action.finished blocked",
    "action.finished completed",
    "action.finished failed",
  ]);
});

test("an approved action that a later policy refuses is finished as blocked", async () => {
  const { project } = world;
  const channel = await addChannel(project, "webhook", { events: ["action.finished"] });
  const { pawly } = cloudAgent(project);
  const { actionId } = await pawly.execute(REFUND);
  await project.approve(actionId);
  await project.publish(AGENT, `id: ${AGENT}\nboundaries: { never: [issue_refund] }`);
  await pawly.resume(actionId);
  expect(await told(channel)).toEqual(["action.finished blocked"]);
});

test("history, another project and what an agent only reports notify nobody", async () => {
  const { project } = world;
  await cloudAgent(project).pawly.execute(REFUND);
  const channel = await addChannel(project, "webhook", { all_actions: true });
  await cloudAgent(await addProject(project)).pawly.execute(REFUND);
  const { pawly } = cloudAgent(project, { policy: PolicyService.local() });
  await Promise.all([pawly.execute(REFUND), pawly.execute(REPLY)]);
  await pawly.flush();
  expect(await project.search()).toHaveLength(3);
  expect(await told(channel)).toEqual([]);
});

test("a flood is never merged, and is sent once each", async () => {
  const channel = await addChannel(world.project, "webhook");
  const { pawly } = cloudAgent(world.project);
  const asked = await Promise.all(
    Array.from({ length: 250 }, (_, n) => pawly.execute({ ...REFUND, args: { n } })),
  );
  await outboxAtRest(world.platform, world.project);
  expect(channel.actionIds()).toEqual(asked.map(({ actionId }) => actionId).sort());
});

test("an edit asks for review again only when its editor's approval is not enough", async () => {
  const channel = await addChannel(world.project, "webhook");
  const pawprint =
    "id: a\nboundaries: { ask_first: [{ capability: issue_refund, when: args.amount > 500, approvals: 2 }] }";
  const { pawly } = cloudAgent(world.project, { pawprint });
  for (const amount of [25, 600]) {
    const { actionId } = await pawly.execute({ ...REFUND, runId: `to ${amount}` });
    await world.project.approve(actionId, { args: { amount } });
  }
  await outboxAtRest(world.platform, world.project);
  const asked = channel.events().filter(({ type }) => type === "review.requested");
  expect(asked.map(({ data }) => data.run_id).sort()).toEqual(["to 25", "to 600", "to 600"]);
});
