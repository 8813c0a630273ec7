import { describe, expect, onTestFinished, test } from "vitest";
import { signIn } from "@/lib/access/sessions.ts";
import { publicScope } from "@/lib/access/user-scopes.ts";
import { apiClient, OWNER } from "../support/api.ts";
import { dumpDatabase, startTestConsole, useConsole } from "../support/console.ts";
import { freshSettings, SETUP_TOKEN } from "../support/storage.ts";
import { browserOf } from "../support/team.ts";

const world = useConsole();

const attempt = (fields, peer = "192.0.2.1") =>
  signIn(publicScope(world.platform, peer), { ...OWNER, userAgent: "Tests", ...fields }).catch(
    (error) => error.code,
  );

const browser = async () => browserOf(world.platform, await attempt({}));

test("set-up needs the token and a sound password, and works once even when raced", async () => {
  const { platform, stop } = await startTestConsole(await freshSettings());
  onTestFinished(stop);
  const setUp = (fields) =>
    apiClient(platform.localUrl).send("POST", "/v1/setup", {
      setup_token: SETUP_TOKEN,
      ...OWNER,
      project: "P",
      ...fields,
    });
  expect((await setUp({ setup_token: "guess" })).status).toBe(403);
  expect((await setUp({ password: "short" })).body.error.message).toContain("password");
  expect((await setUp({ email: "nobody" })).body.error.message).toContain("email");
  const racing = await Promise.all([1, 2, 3].map((n) => setUp({ email: `owner${n}@example.com` })));
  expect(racing.map(({ status }) => status).sort()).toEqual([200, 409, 409]);
  expect(await platform.db.prisma.user.count()).toBe(1);
  expect(await dumpDatabase(platform)).not.toContain(OWNER.password);
});

describe("signing in", () => {
  test("takes the email in any case, and answers alike for a wrong password and an unknown person", async () => {
    expect(await attempt({ email: " Owner@Example.COM " })).toHaveProperty("sessionId");
    for (const wrong of [{ password: "wrong" }, { email: "nobody@example.com" }, { email: "\0" }]) {
      expect(await attempt(wrong)).toBe("wrong_credentials");
    }
  });

  test("is throttled after ten failures, side by side too, without locking the owner out elsewhere", async () => {
    const answers = await Promise.all(
      Array.from({ length: 14 }, () => attempt({ password: "wrong" }, "192.0.2.9")),
    );
    expect(answers.filter((code) => code === "wrong_credentials")).toHaveLength(10);
    expect(await attempt({}, "192.0.2.9")).toBe("too_many_attempts");
    expect(await attempt({})).toHaveProperty("sessionId");

    await world.platform.db.prisma.signInThrottle.updateMany({ data: { resetsAt: new Date(0) } });
    expect(await attempt({}, "192.0.2.9")).toHaveProperty("sessionId");
  });
});

describe("a session", () => {
  test("ends when it is revoked, and so does its stream", async () => {
    const { sessionId, cookie, send } = await browser();
    expect((await send("GET", "/v1/sessions")).body.items.find(({ current }) => current).id).toBe(sessionId);
    const stream = await fetch(`${world.project.url}/v1/changes`, { headers: { cookie } });
    await world.project.api.ok("DELETE", `/v1/sessions/${sessionId}`);
    expect((await send("GET", "/v1/projects")).status).toBe(401);
    expect(await stream.text()).toContain("retry:");
  });

  test("ends when it expires", async () => {
    const { sessionId, send } = await browser();
    await world.platform.db.prisma.session.update({
      where: { id: sessionId },
      data: { expiresAt: new Date(0) },
    });
    expect((await send("GET", "/v1/projects")).status).toBe(401);
  });

  test("can write only from the console's own pages", async () => {
    const { send } = await browser();
    const rename = async (headers) =>
      (await send("PATCH", world.project.path, { name: "New" }, headers)).status;
    expect(await rename({ origin: world.project.url })).toBe(200);
    for (const headers of [{}, { origin: "null" }, { origin: "http://127.0.0.1:1" }])
      expect(await rename(headers)).toBe(403);
  });
});

test("a user token works until it is revoked", async () => {
  const { id, user_token } = await world.project.api.ok("POST", "/v1/tokens", { name: "Script" });
  const script = apiClient(world.project.url, user_token);
  expect((await script.send("GET", "/v1/projects")).status).toBe(200);
  await world.project.api.ok("DELETE", `/v1/tokens/${id}`);
  expect((await script.send("GET", "/v1/projects")).status).toBe(401);
});
