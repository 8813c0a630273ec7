import { expect, onTestFinished, test } from "vitest";
import { pruneDeliveries } from "@/lib/notifications/outbox/prune.ts";
import { cloudAgent, REFUND } from "../support/agent.ts";
import { projectClient, setUpConsole } from "../support/api.ts";
import { startTestConsole, useConsole } from "../support/console.ts";
import {
  addChannel,
  deliveriesOf,
  letPass,
  LOOPBACK_ALLOWED,
  outboxAtRest,
} from "../support/notifications.ts";
import { consoleProcess } from "../support/processes.ts";
import { freshSettings, onPostgres } from "../support/storage.ts";

const world = useConsole(() => LOOPBACK_ALLOWED);

/** Sixteen by each instance. */
const SENT_AT_ONCE = onPostgres ? 32 : 16;

const idsSent = ({ receiver }) => receiver.requests.map(({ headers }) => headers["webhook-id"]);
const retry = ({ id }) => world.project.api.send("POST", `${world.project.path}/deliveries/${id}/retry`);

function ask(count: number, project = world.project) {
  const { pawly } = cloudAgent(project);
  return Promise.all(
    Array.from({ length: count }, () => pawly.execute({ ...REFUND, args: { n: Math.random() } })),
  );
}

async function after(time: string) {
  await letPass(world.platform, world.project, time);
  await outboxAtRest(world.platform, world.project);
}

test("a failure is tried again under the same id, no sooner than Retry-After", async () => {
  const channel = await addChannel(world.project, "webhook");
  channel.receiver.answerWith(429, "", { "retry-after": "3600" });
  await ask(1);
  await outboxAtRest(world.platform, world.project);
  await after("50 minutes");
  const [waiting] = await channel.log();
  expect(waiting).toMatchObject({
    status: "waiting",
    attempts: 1,
    response_status: 429,
    detail: "The receiver answered 429 Too Many Requests.",
  });

  channel.receiver.answerWith(204);
  await after("10 minutes");
  expect(await channel.log()).toMatchObject([
    { status: "delivered", attempts: 2, response_status: 204, detail: null, next_attempt_at: null },
  ]);
  expect(idsSent(channel)).toEqual([waiting.id, waiting.id]);
  expect(channel.events()).toHaveLength(2);
});

test("after its last attempt a delivery has failed, and can be retried by hand", async () => {
  const channel = await addChannel(world.project, "webhook");
  channel.receiver.answerWith(500, "", { "retry-after": "3600" });
  await ask(1);
  await outboxAtRest(world.platform, world.project);
  const [delivery] = await channel.log();
  for (let attempts = 2; attempts < 12; attempts++)
    expect((await retry(delivery)).body.status).toBe("waiting");
  await after("9 hours");
  expect(await deliveriesOf(world.project, "status=failed")).toMatchObject([
    { attempts: 12, next_attempt_at: null },
  ]);
  channel.receiver.answerWith(200);
  expect((await retry(delivery)).body).toMatchObject({ status: "delivered", attempts: 13 });
});

test("a 410 turns the channel off, and says so", async () => {
  const { project, platform } = world;
  const channel = await addChannel(project, "webhook");
  channel.receiver.answerWith(410);
  await ask(1);
  await expect
    .poll(async () => (await project.api.ok("GET", `${project.path}/channels`)).items)
    .toMatchObject([{ enabled: false, off_because: "Its receiver answered 410 Gone." }]);
  expect(await channel.log()).toMatchObject([{ status: "failed", attempts: 1, response_status: 410 }]);
  expect(
    await platform.db.prisma.ledgerEvent.count({ where: { projectId: project.id, type: "channel_changed" } }),
  ).toBe(1);
});

test("a receiver that hangs holds up no other channel", async () => {
  const [slow, quick] = [
    await addChannel(world.project, "webhook"),
    await addChannel(world.project, "webhook"),
  ];
  slow.receiver.answer = () => {};
  await ask(40);
  await expect.poll(quick.events).toHaveLength(40);
  await expect.poll(slow.events).toHaveLength(SENT_AT_ONCE);
  const [sending] = await deliveriesOf(world.project, `channel_id=${slow.id}&status=sending`);
  expect((await retry(sending)).body.error.code).toBe("delivery_under_way");
});

test("a channel that falls behind leaves its backlog in the ledger, and loses none of it", async () => {
  const { project, platform } = world;
  const channel = await addChannel(project, "webhook");
  const held = [];
  channel.receiver.answer = (response) => held.push(response);
  await ask(1_300);
  const rows = () => platform.db.prisma.delivery.count({ where: { channelId: channel.id } });
  await expect.poll(rows).toBeGreaterThanOrEqual(1_000);
  expect(await rows()).toBeLessThan(1_100 + SENT_AT_ONCE);
  channel.receiver.answerWith(200);
  for (const response of held) response.end();
  await expect.poll(() => new Set(idsSent(channel)).size, { timeout: 50_000 }).toBe(1_300);
});

test("the log is paged, and pruned with age but for what has yet to be sent", async () => {
  const { project, platform } = world;
  const channel = await addChannel(project, "webhook");
  const old = await channel.test();
  channel.receiver.answerWith(500);
  await ask(1);
  await outboxAtRest(platform, project);
  await letPass(platform, project, "15 days");
  const recent = await channel.test();
  const page = await project.api.ok("GET", `${project.path}/deliveries?limit=2`);
  expect(await deliveriesOf(project, `cursor=${page.next_cursor}`)).toMatchObject([{ id: old.id }]);
  await pruneDeliveries(platform);
  expect(await channel.log()).toMatchObject([{ id: recent.id }, { type: "review.requested" }]);
});

test("a console that is killed loses nothing, and sends what was under way again under the same id", async () => {
  const settings = { ...(await freshSettings()), ...LOOPBACK_ALLOWED };
  const doomed = await consoleProcess(settings);
  const project = await setUpConsole(doomed.url);
  const channel = await addChannel(project, "webhook");
  channel.receiver.answer = () => {};
  // Sixteen are then being sent and four are queued. The last ones may not have been read from the ledger yet.
  const asked = await ask(20, project);
  await expect.poll(channel.events).toHaveLength(16);
  asked.push(...(await ask(5, project)));
  await doomed.kill();

  const interrupted = idsSent(channel);
  channel.receiver.requests.length = 0;
  channel.receiver.answerWith(200);
  const { platform, stop } = await startTestConsole({ ...settings, PORT: new URL(doomed.url).port });
  onTestFinished(stop);
  await expect.poll(channel.events).toHaveLength(9);
  await expect.poll(() => deliveriesOf(project, "status=delivered")).toHaveLength(9);
  await letPass(platform, project, "1 minute");
  await outboxAtRest(platform, project);
  expect(channel.actionIds()).toEqual(asked.map(({ actionId }) => actionId).sort());
  expect(idsSent(channel)).toEqual(expect.arrayContaining(interrupted));
});

test.runIf(onPostgres)("two instances send each notification once, and share one digest", async () => {
  const { project, platform } = world;
  const second = await startTestConsole(world.settings);
  onTestFinished(second.stop);
  const [webhook, slack] = [await addChannel(project, "webhook"), await addChannel(project, "slack")];
  const there = projectClient(second.platform.localUrl, project.token, project.id, project.apiKey);
  for (let round = 0; round < 5; round++) await Promise.all([ask(20), ask(20, there)]);
  await outboxAtRest(platform, project);
  const actions = webhook.events().map(({ data }) => data.action_id);
  expect([actions.length, new Set(actions).size]).toEqual([200, 200]);
  expect((await slack.log()).map(({ size }) => size)).toEqual([195, 1, 1, 1, 1, 1]);
  expect(slack.receiver.requests).toHaveLength(5);
});
