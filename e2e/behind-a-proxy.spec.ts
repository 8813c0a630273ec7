// The sign-in routes as a proxy that ends TLS reaches them: over plain HTTP, under an https PAWLY_URL.
import { expect, test } from "@playwright/test";
import { freePorts } from "../tests/support/free-ports.ts";
import { OWNER, ownConsole, startConsole } from "./support/console.ts";

const PAWLY_URL = "https://pawly.example";

let running;
test.beforeAll(async () => {
  // The console prints only its public address, so it can't choose the port.
  const [PORT] = (await freePorts(1)).map(String);
  const started = await startConsole({ PAWLY_URL, PORT, PAWLY_TRUSTED_PROXIES: "127.0.0.1" });
  running = await ownConsole({ ...started, url: `http://127.0.0.1:${PORT}` });
});
test.afterAll(() => running.dispose());

const cookiesIn = ({ headers }: Response) =>
  headers
    .getSetCookie()
    .map((line) => line.split(";")[0])
    .join("; ");

async function post(step: string, fields: object, { cookie = "", ...more } = {}) {
  const csrf = await fetch(`${running.url}/api/auth/csrf`);
  return fetch(`${running.url}/api/auth/${step}`, {
    method: "POST",
    headers: { cookie: `${cookiesIn(csrf)}; ${cookie}`, ...more },
    body: new URLSearchParams({ ...fields, ...(await csrf.json()), json: "true" }),
  });
}

test("the session's cookie is secure, and works until sign-out", async () => {
  const signedIn = await post("callback/credentials", OWNER);
  const line = signedIn.headers.getSetCookie().find((line) => line.startsWith("pawly.session="));
  expect(line.split("; ")).toEqual(expect.arrayContaining(["Secure", "HttpOnly", "SameSite=Lax"]));
  const cookie = cookiesIn(signedIn);
  const write = async () => {
    const headers = { cookie, origin: PAWLY_URL };
    return (await fetch(`${running.url}/v1/tokens`, { method: "POST", headers, body: '{"name":"Mine"}' }))
      .status;
  };
  expect(await write()).toBe(200);
  await post("signout", {}, { cookie });
  expect(await write()).toBe(401);
});

test("one visitor's failures don't lock out another behind the same proxy", async () => {
  const statusFrom = async (address: string, password: string) =>
    (await post("callback/credentials", { ...OWNER, password }, { "x-forwarded-for": address })).status;
  for (let n = 0; n < 10; n++) await statusFrom(`198.51.100.${n}, 192.0.2.1`, "a wrong guess");
  expect(await statusFrom("192.0.2.1", OWNER.password)).toBe(401);
  expect(await statusFrom("192.0.2.2", OWNER.password)).toBe(200);
});

test("a form that is too large is refused", async () => {
  const answer = await post("callback/credentials", { ...OWNER, padding: "x".repeat(1_000_000) });
  expect(answer.status).toBe(413);
});

test("a password in broken JSON stays out of the log", async () => {
  const { status } = await fetch(`${running.url}/api/auth/callback/credentials`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: '{"password":hunter2}',
  });
  expect({ status, log: running.output() }).toEqual({
    status: 415,
    log: expect.not.stringContaining("hunter2"),
  });
});
