import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { attempt } from "@/lib/notifications/outbox/attempt.ts";
import { leaseOne } from "@/lib/notifications/outbox/lease.ts";
import { cloudAgent, REFUND } from "../support/agent.ts";
import { OWNER } from "../support/api.ts";
import { dumpDatabase, useConsole } from "../support/console.ts";
import { addChannel, idleChannel, LOOPBACK_ALLOWED, outboxAtRest } from "../support/notifications.ts";

const world = useConsole(() => LOOPBACK_ALLOWED);

const create = (body: object) => world.project.api.send("POST", `${world.project.path}/channels`, body);

test("a test answers with what happened, and is tried only once", async () => {
  const channel = await addChannel(world.project, "webhook");
  expect(await channel.test()).toMatchObject({ type: "test", status: "delivered", response_status: 200 });
  expect(channel.events()).toMatchObject([{ type: "test", data: { project_id: world.project.id } }]);
  channel.receiver.answerWith(302, "", { location: channel.receiver.url });
  expect(await channel.test()).toMatchObject({
    status: "failed",
    detail: "The receiver answered 302 Found. Redirects are not followed.",
  });
  channel.receiver.answer = (response) => response.destroy();
  expect(await channel.test()).toMatchObject({
    status: "failed",
    response_status: null,
    detail: "The receiver closed the connection (ECONNRESET).",
  });
  expect(channel.receiver.requests).toHaveLength(3);
});

test("every change is in the ledger, and no address or secret is in the database or in a later answer", async () => {
  const { project, platform } = world;
  const channel = await addChannel(project, "webhook");
  channel.receiver.answerWith(404, `Cannot POST ${channel.receiver.url}`);
  const rotated = await project.api.ok("POST", `${channel.path}/rotate`);
  const answers = [
    await channel.test(),
    await channel.change({ name: "Renamed", url: `${channel.receiver.url}?again` }),
    await project.api.ok("GET", `${project.path}/channels`),
  ];
  const everything = (await dumpDatabase(platform)) + JSON.stringify(answers);
  for (const secret of [
    "a-secret-path",
    "127.0.0.1",
    channel.signing_secret.slice(6),
    rotated.signing_secret.slice(6),
  ]) {
    expect(everything).not.toContain(secret);
  }

  await project.api.ok("DELETE", channel.path);
  expect(await channel.log()).toEqual([]);
  const events = await platform.db.prisma.ledgerEvent.findMany({
    where: { projectId: project.id, type: { startsWith: "channel" } },
    orderBy: { seq: "asc" },
  });
  expect(events.map(({ content }) => JSON.parse(content))).toMatchObject([
    {
      type: "channel_created",
      actor: { name: OWNER.email },
      data: { channel_id: channel.id, kind: "webhook" },
    },
    { type: "channel_secret_rotated" },
    { type: "channel_changed", data: { name: "Renamed", url_replaced: true } },
    { type: "channel_deleted" },
  ]);
});

test("after a rotation both secrets sign, until the overlap ends", async () => {
  const channel = await addChannel(world.project, "webhook");
  const rotate = async (body = {}) =>
    (await world.project.api.ok("POST", `${channel.path}/rotate`, body)).signing_secret;
  const signedBy = async (secrets: string[]) => {
    await channel.test();
    const { body, headers } = channel.receiver.requests.at(-1);
    const checks = await Promise.allSettled(
      secrets.map(async (secret) => new Webhook(secret).verify(body, headers)),
    );
    return checks.map(({ status }) => status === "fulfilled");
  };
  const secrets = [channel.signing_secret, await rotate()];
  expect(await signedBy(secrets)).toEqual([true, true]);
  secrets.push(await rotate({ overlap_seconds: 0 }));
  expect(await signedBy(secrets)).toEqual([false, false, true]);
});

test("turning a channel off drops what waited, and turning it on brings no history", async () => {
  const { project, platform } = world;
  const channel = await addChannel(project, "webhook");
  const { pawly } = cloudAgent(project);
  const ask = async (n: number) => {
    const { actionId } = await pawly.execute({ ...REFUND, args: { n } });
    await outboxAtRest(platform, project);
    return actionId;
  };
  channel.receiver.answerWith(503, "", { "retry-after": "3600" });
  const before = await ask(1);
  await channel.change({ enabled: false });
  channel.receiver.answerWith(200);
  await ask(2);
  await channel.change({ enabled: true });
  const after = await ask(3);
  expect(await channel.log()).toMatchObject([
    { action_id: after, status: "delivered" },
    { action_id: before, status: "skipped", detail: "The channel was turned off." },
  ]);
});

test.each([
  ["its secret changes", { secret: "another secret altogether" }, "can't be decrypted"],
  ["the host is no longer listed", { config: { allowedHosts: [] } }, "PAWLY_ALLOWED_HOSTS"],
])("if %s, the console sends nothing and the log says why", async (_, changes, cause) => {
  const { platform, project } = world;
  const channel = await addChannel(project, "slack");
  const { id } = await channel.test();
  const row = await platform.db.prisma.notificationChannel.findUnique({ where: { id: channel.id } });
  await attempt({ ...platform, ...changes }, row, await leaseOne(platform.db, id));
  expect((await channel.log())[0].detail).toContain(cause);
  expect(channel.receiver.connections).toBe(1);
});

// Saving an address looks nothing up and connects to nothing, and these are refused before they are saved.
test.each([
  [{ url: "https://10.0.0.1/hook" }, 422, "private, loopback or otherwise not public"],
  [{ url: "ftp://app.example" }, 422, "must be a URL that starts with https://"],
  [{ url: undefined }, 400, "url:"],
  [{ kind: "email" }, 400, "must be slack or webhook"],
  [{ events: [] }, 400, "must name at least one event"],
  [{ events: ["action.done"] }, 400, '"action.decided"'],
  [{ event: ["action.decided"] }, 400, 'Unrecognized key: "event"'],
  [{ name: " " }, 400, "name: must not be empty"],
])("%j is refused with its cause", async (fields, status, cause) => {
  const answer = await create({ kind: "webhook", name: "App", url: "https://app.example/hook", ...fields });
  expect([answer.status, answer.body.error.message]).toEqual([status, expect.stringContaining(cause)]);
});

test("a Slack channel has no secret and no choice of events, and a project has twenty channels at most", async () => {
  const { project, platform } = world;
  const slack = await addChannel(project, "slack");
  const answers = [
    await project.api.send("POST", `${slack.path}/rotate`),
    await project.api.send("PATCH", slack.path, { events: ["action.decided"] }),
  ];
  for (let count = 1; count < 20; count++) await idleChannel(platform, project);
  answers.push(await create({ kind: "slack", name: "One more", url: slack.receiver.url }));
  expect(answers.map(({ body }) => body.error.code)).toEqual([
    "wrong_channel_kind",
    "wrong_channel_kind",
    "too_many_channels",
  ]);
});

test("with no mail server there is no email channel", async () => {
  expect(await world.project.api.ok("GET", `${world.project.path}/channels`)).toMatchObject({
    items: [],
    mail_set_up: false,
  });
});
