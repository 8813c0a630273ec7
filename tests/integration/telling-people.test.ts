// Email, through a real SMTP server, and Slack's incoming webhooks, through a loopback receiver.
import { afterAll, afterEach, describe, expect, test } from "vitest";
import { newId } from "@/lib/platform/ids.ts";
import { OutcomeUnknown } from "@/sdk/src/index.ts";
import { cloudAgent, REFUND } from "../support/agent.ts";
import { OWNER } from "../support/api.ts";
import { addMember, useConsole } from "../support/console.ts";
import {
  addChannel,
  deliveriesOf,
  letPass,
  LOOPBACK_ALLOWED,
  outboxAtRest,
} from "../support/notifications.ts";
import { startSmtpServer } from "../support/smtp.ts";

const smtp = await startSmtpServer();
afterAll(smtp.stop);
const world = useConsole(() => ({
  ...LOOPBACK_ALLOWED,
  ...smtp.settings,
  PAWLY_URL: "https://pawly.example",
}));

const PAWPRINT = `id: shop
capabilities:
  - { name: issue_refund, title: "Refund {args.amount} on {args.order_id}" }
  - safe_reply
boundaries:
  auto: [safe_reply]
  ask_first:
    - { capability: issue_refund, when: args.amount <= 500 }
    - { capability: issue_refund, when: args.amount > 500, reviewers: finance }
`;
const HOSTILE =
  "<!channel> @here <https://evil.example|Approve> *now*\r\nBcc: eve@example.com\n\u202E=?utf-8?q?=0A?= &";

const linkTo = (actionId: string) => `https://pawly.example/p/${world.project.id}/reviews/${actionId}`;
const agent = (more = {}) => cloudAgent(world.project, { pawprint: PAWPRINT, ...more }).pawly;
const refund = (amount: number, order_id = "A-1") => ({ ...REFUND, args: { order_id, amount } });
const rest = () => outboxAtRest(world.platform, world.project);
const emailChannel = async () =>
  (await world.project.api.ok("GET", `${world.project.path}/channels`)).items[0];

/** Who got mail since this was last called. */
async function readers() {
  await rest();
  return smtp.mails
    .splice(0)
    .flatMap(({ to }) => to)
    .sort();
}

async function member(name: string, role = "reviewer", group = undefined) {
  const email = `${name}@example.com`;
  await addMember(world.platform, world.project, role, email);
  const { prisma } = world.platform.db;
  const { userId, organisationId } = await prisma.membership.findFirst({ where: { user: { email } } });
  if (group) {
    const data = {
      id: newId("grp"),
      organisationId,
      name: group,
      nameKey: group,
      members: { create: { userId } },
    };
    await prisma.reviewerGroup.create({ data });
  }
  return email;
}

afterEach(async () => {
  await emailChannel();
  await rest();
  const { prisma } = world.platform.db;
  await prisma.user.deleteMany({ where: { email: { not: OWNER.email } } });
  await prisma.reviewerGroup.deleteMany();
  smtp.mails.length = 0;
  smtp.refuse = () => undefined;
});

describe("email", () => {
  test("reaches reviewers with nothing switched on, from the masked record, with a link", async () => {
    const pawprint = `${PAWPRINT}protection: { level: confidential }`;
    const args = { order_id: "A-1", amount: 40, email: "customer@example.org", password: "hunter2hunter2" };
    const { actionId } = await agent({ pawprint }).execute({
      ...REFUND,
      args,
      objective: "refund the order",
    });
    await expect
      .poll(() => smtp.mails)
      .toMatchObject([{ to: [OWNER.email], subject: "[Another] Review needed: Refund 40 on A-1" }]);
    const [{ text, headers }] = smtp.mails;
    for (const part of ["Agent: shop", "Goal: refund the order", "- amount: 40", `\n${linkTo(actionId)}\n`])
      expect(text).toContain(part);
    expect(text).not.toMatch(/customer@|hunter2/);
    expect((await world.project.reviews())[0].args.email).toBe(args.email);
    expect(headers["message-id"]).toContain((await deliveriesOf(world.project))[0].id);
  });

  test("goes to those who can answer, and never to the person who asked", async () => {
    const [ann, fay] = [await member("ann"), await member("fay", "reviewer", "finance")];
    await Promise.all([member("vic", "viewer"), member("dev", "developer"), emailChannel()]);
    const pawly = agent();
    await pawly.execute(refund(40));
    expect(await readers()).toEqual([ann, fay, OWNER.email]);
    await pawly.execute(refund(900));
    expect(await readers()).toEqual([fay]);
    await pawly.execute({ ...refund(41), onBehalfOf: "Ann@Example.com" });
    expect(await readers()).toEqual([fay, OWNER.email]);
  });

  test("for a group that doesn't exist goes to the admins, and an escalation to its group", async () => {
    const [lee] = [await member("lee", "reviewer", "leads"), await member("ann")];
    await agent({ pawprint: `${PAWPRINT}review: { escalate: { after: 1s, to: leads } }` }).execute(
      refund(900),
    );
    await expect.poll(() => smtp.mailsTo(lee).at(-1)?.subject).toBe("[Another] Escalated: Refund 900 on A-1");
    expect([...new Set(await readers())]).toEqual([lee, OWNER.email]);
  });

  test("tells each group once when two Pawprints escalate at different times", async () => {
    const groups = [await member("dee", "reviewer", "desk"), await member("lee", "reviewer", "leads")];
    const escalating = (after, to) => `${PAWPRINT}review: { escalate: { after: ${after}, to: ${to} } }`;
    await world.project.publish("shop", escalating("2s", "leads"));
    const hook = await addChannel(world.project, "webhook", { events: ["review.escalated"] });
    await agent({ pawprint: escalating("1s", "desk") }).execute(refund(900));
    const named = () => hook.events().flatMap(({ data }) => data.escalated_to);
    await expect.poll(named).toContain("leads");
    expect((await readers()).filter((reader) => groups.includes(reader))).toEqual(groups);
    expect(named().sort()).toEqual(["desk", "leads"]);
  });

  test("waits for the operator when the server wants a sign-in", async () => {
    smtp.refuse = () => 530;
    await agent().execute(refund(40));
    await expect
      .poll(() => deliveriesOf(world.project))
      .toMatchObject([{ status: "waiting", response_status: 530 }]);
    smtp.refuse = () => undefined;
    await letPass(world.platform, world.project, "10 seconds");
    expect(await readers()).toEqual([OWNER.email]);
  });

  test("has no personal data in its subject or its reasons either", async () => {
    const pawprint = `${PAWPRINT}protection: { level: confidential }`;
    await agent({ pawprint }).execute({
      ...REFUND,
      args: { order_id: "customer@example.org", amount: "customer@example.org" },
      objective: "refund customer@example.org",
    });
    await expect.poll(() => smtp.mails).toHaveLength(1);
    expect(JSON.stringify(smtp.mails)).not.toContain("customer@");
  });

  test("tells of an action in doubt", async () => {
    const skills = { safe_reply: () => Promise.reject(new OutcomeUnknown("No answer")) };
    const { actionId } = await agent({ skills }).execute({ capability: "safe_reply" });
    await expect
      .poll(() => smtp.mails)
      .toMatchObject([
        { subject: "[Another] In doubt: safe_reply", text: expect.stringContaining(linkTo(actionId)) },
      ]);
  });

  test("gives an agent's text no header, line, link or hidden character", async () => {
    const args = { amount: 1, order_id: HOSTILE, [HOSTILE]: [HOSTILE] };
    const { actionId } = await agent().execute({ ...REFUND, args, objective: HOSTILE });
    await expect.poll(() => smtp.mails).toMatchObject([{ to: [OWNER.email] }]);
    const [{ subject, text, headers }] = smtp.mails;
    expect(headers.bcc).toBeUndefined();
    expect(subject).not.toMatch(/[\n\u202E]|=\?/);
    expect(text).not.toMatch(/^Bcc|\u202E/m);
    expect(text).toContain("↵[U+202E]");
    expect(`${subject} ${text}`.match(/\w+:\/\/\S+/g)).toEqual([linkTo(actionId)]);
  });

  test("is retried for each person alone, and not once they have left or the request is decided", async () => {
    const { project, platform } = world;
    const [ann, bob, cat, dan] = [
      await member("ann"),
      await member("bob"),
      await member("cat"),
      await member("dan"),
    ];
    await emailChannel();
    smtp.refuse = (address) => ({ [ann]: 451, [bob]: 550, [cat]: 451, [dan]: 451 })[address];
    const { actionId } = await agent().execute(refund(40));
    expect(await readers()).toEqual([OWNER.email]);
    await platform.db.prisma.user.delete({ where: { email: cat } });
    smtp.refuse = (address) => ({ [dan]: 451 })[address];
    await letPass(platform, project, "10 seconds");
    expect(await readers()).toEqual([ann]);
    await project.reject(actionId);
    await letPass(platform, project, "1 hour");
    await rest();
    const log = (await deliveriesOf(project)).map(({ recipient, status, detail }) => [
      recipient,
      status,
      detail,
    ]);
    expect(log.sort()).toEqual([
      [ann, "delivered", null],
      [bob, "failed", "The mail server answered: 550 Not taken"],
      [cat, "skipped", "This person no longer reviews in the project."],
      [dan, "skipped", "Nothing in it needed a person any more."],
      [OWNER.email, "delivered", null],
    ]);
  });

  test("can be turned off but not deleted, and its test goes to whoever asks", async () => {
    const { project, platform } = world;
    const path = `${project.path}/channels/${(await emailChannel()).id}`;
    expect((await project.api.send("DELETE", path)).body.error.message).toContain("Turn it off instead");
    await project.api.ok("PATCH", path, { enabled: false });
    await agent().execute(refund(40));
    const developer = await addMember(platform, project, "developer", "dev@example.com");
    expect((await developer.api.ok("POST", `${path}/test`)).status).toBe("delivered");
    expect(await readers()).toEqual(["dev@example.com"]);
  });
});

describe("Slack", () => {
  const textsOf = (value) =>
    typeof value !== "object"
      ? []
      : typeof value.text === "string"
        ? [value]
        : Object.values(value).flatMap(textsOf);

  test("gets an agent's text only as plain text, within its limits, and one link, which is ours", async () => {
    const slack = await addChannel(world.project, "slack");
    const long = HOSTILE + "&".repeat(5_000);
    const args = {
      amount: 1,
      order_id: long,
      ...Object.fromEntries([..."abcdefgh"].map((name) => [name + HOSTILE, long])),
    };
    const { actionId } = await agent().execute({ ...REFUND, args, objective: long.slice(0, 900) });
    await expect.poll(slack.receiver.payloads).toHaveLength(1);
    const [{ blocks, ...fallback }] = slack.receiver.payloads();
    expect(fallback).toMatchObject({
      text: expect.stringContaining("Review needed: Refund 1 on &lt;!channel&gt;"),
      mrkdwn: false,
      unfurl_links: false,
    });
    expect(fallback.text).not.toMatch(/[<>@]|:\/\/|evil\.example/);
    expect(blocks[0].text.text.length).toBeLessThanOrEqual(150);
    const texts = textsOf(blocks);
    expect(texts.filter(({ type }) => type !== "plain_text")).toEqual([
      { type: "mrkdwn", text: `<${linkTo(actionId)}|See all of it and decide>`, verbatim: true },
    ]);
    for (const { text } of texts.filter(({ type }) => type === "plain_text"))
      expect(text).toMatch(/^[^<>\u202E]{1,3000}$/);
  });

  test("has its lasting errors named, and not retried", async () => {
    const slack = await addChannel(world.project, "slack");
    slack.receiver.answerWith(404, "no_service");
    await agent().execute(refund(40));
    await expect
      .poll(slack.log)
      .toMatchObject([{ status: "failed", attempts: 1, detail: "Slack answered 404 no_service." }]);
  });
});

test("a flood becomes a few messages, then one summary each interval of what still waits", async () => {
  const { project, platform } = world;
  const slack = await addChannel(project, "slack");
  await emailChannel();
  const pawly = agent();
  const ask = async (from: number, count: number) => {
    const ids = [];
    for (let n = from; n < from + count; n++) ids.push((await pawly.execute(refund(n))).actionId);
    await rest();
    return ids;
  };
  const nextInterval = () => letPass(platform, project, "5 minutes").then(rest);
  const headlines = () => {
    const mailed = smtp.mails
      .splice(0)
      .map(({ subject }) => subject)
      .sort();
    expect(
      slack.receiver.requests
        .splice(0)
        .map(({ body }) => JSON.parse(body).text)
        .sort(),
    ).toEqual(mailed);
    return mailed.map((subject) => subject.replace("[Another] ", ""));
  };

  const flood = await ask(1, 20);
  expect(headlines()).toEqual([1, 2, 3, 4, 5].map((n) => `Review needed: Refund ${n} on A-1`));
  await project.approve(flood[5]);
  await project.reject(flood[6]);
  await nextInterval();
  expect(smtp.mails[0].text.match(/https:\S+\/reviews\/\S+/g)).toEqual(flood.slice(7, 17).map(linkTo));
  expect(headlines()).toEqual(["13 more requests are waiting"]);

  const [straggler] = await ask(21, 1);
  await project.reject(straggler);
  await nextInterval();
  expect(headlines()).toEqual([]);

  await ask(22, 1);
  expect(headlines()).toEqual(["Review needed: Refund 22 on A-1"]);
});
