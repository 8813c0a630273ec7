import { describe, expect, onTestFinished, test } from "vitest";
import { isPublicAddress, objectionToAddress, objectionToUrl } from "@/lib/outbound/guard.ts";
import { sendRequest } from "@/lib/outbound/send-request.ts";
import { readConfig } from "@/lib/platform/config.ts";
import { seal, unseal } from "@/lib/platform/sealing.ts";
import { startReceiver } from "../support/receiver.ts";

const configWith = (list: string) => readConfig({ PAWLY_ALLOWED_HOSTS: list });

// These only classify text: nothing is looked up or connected to.
describe("addresses", () => {
  test.each(
    `0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 127.0.0.1 127.255.255.254 169.254.169.254 168.63.129.16 172.16.0.1
     172.31.255.255 192.0.0.192 192.168.1.1 198.18.0.1 203.0.113.9 224.0.0.1 240.0.0.1 255.255.255.255
     :: ::1 ::ffff:10.0.0.1 ::ffff:a9fe:a9fe ::7f00:1 ::ffff:0:7f00:1 64:ff9b::7f00:1 2002:7f00:1:: 2001::1
     2001:db8::1 fc00::1 fd00:ec2::254 fe80::1 fe80::1%eth0 fec0::1 ff02::1 4000::1 nonsense`.split(/\s+/),
  )("%s is not public", (address) => expect(isPublicAddress(address)).toBe(false));

  test.each(["8.8.8.8", "172.32.0.1", "100.128.0.1", "::ffff:8.8.8.8", "2606:4700::1111"])(
    "%s is public",
    (address) => expect(isPublicAddress(address)).toBe(true),
  );

  test.each([
    ["https://0xa9fea9fe/", "not public"],
    ["https://0251.0376.0251.0376/", "not public"],
    ["https://１０.０.０.１/", "not public"],
    ["https://10.0.0.1./", "not public"],
    ["https://example.com@10.1/", "not public"],
    ["https://0/", "not public"],
    ["https://[0:0:0:0:0:ffff:10.0.0.1]/", "not public"],
    ["http://example.com/", "must start with https://"],
    ["http://8.8.8.8/", "must start with https://"],
    ["file:///etc/hosts", "must be a URL"],
    ["example.com/hook", "must be a URL"],
  ])("%s is refused", (url, cause) => expect(objectionToUrl([], url)).toContain(cause));

  test.each([
    ["", "https://app.example/", "8.8.8.8", true],
    ["", "https://app.example/", "10.0.0.1", false],
    ["10.0.0.0/8", "http://app.example/", "8.8.8.8", false],
    ["10.0.0.0/8", "http://app.example/", "::ffff:10.2.3.4", true],
    ["10.0.0.0/8, fd00::/8", "https://app.example/", "fd00::1", true],
    ["10.0.0.0/8", "https://app.example/", "192.168.0.1", false],
    ["App.Example", "http://app.example./", "10.0.0.1", true],
    ["app.example", "http://not.app.example/", "10.0.0.1", false],
    ["app.example:8080", "http://app.example:8080/", "10.0.0.1", true],
    ["app.example:8080", "http://app.example:5432/", "10.0.0.1", false],
    ["app.example:443", "https://app.example/", "10.0.0.1", true],
    ["::1 [fd00::1]:80", "http://app.example/", "fd00::1", true],
  ])("with %j listed, %s at %s: %s", (list, url, address, permitted) => {
    expect(objectionToAddress(configWith(list).allowedHosts, new URL(url), address) === undefined).toBe(
      permitted,
    );
  });

  test.each(["*", "https://app.example", "10/8", "10.0.0.0/33", "app.example:99999"])(
    "%s can't be listed",
    (entry) =>
      expect(() => configWith(`fine.example,${entry}`)).toThrow(`PAWLY_ALLOWED_HOSTS has "${entry}"`),
  );
});

describe("requests, to a server that the test starts", () => {
  const send = (list: string, url: string, more = {}) =>
    sendRequest(
      { config: configWith(list) },
      { url, method: "POST", body: "hi", timeoutMs: 10_000, maxReplyBytes: 100, ...more },
    );
  async function start() {
    const receiver = await startReceiver();
    onTestFinished(receiver.stop);
    return receiver;
  }

  test.each([
    "127.0.0.1",
    "127.1",
    "2130706433",
    "0x7f.0.0.1",
    "0177.0.0.1",
    "[::ffff:127.0.0.1]",
    "localhost",
  ])("%s is refused before any connection", async (host) => {
    const receiver = await start();
    for (const scheme of ["http", "https"]) {
      // The listed range makes a name pass the first check, so that the lookup's check is what refuses it.
      await expect(send("10.0.0.0/8", `${scheme}://${host}:${receiver.port}/`)).rejects.toMatchObject({
        kind: "refused",
      });
    }
    expect(receiver.connections).toBe(0);
  });

  test("a listed address is reached, by number or by name, on its own port only", async () => {
    const [listed, other] = [await start(), await start()];
    const list = `127.0.0.1:${listed.port}`;
    for (const url of [listed.url, `http://localhost:${listed.port}/`]) {
      expect(await send(list, url)).toMatchObject({ status: 200, body: Buffer.from("ok"), truncated: false });
    }
    await expect(send(list, other.url)).rejects.toThrow("PAWLY_ALLOWED_HOSTS");
    expect([listed.requests.map(({ body }) => body), other.connections]).toEqual([["hi", "hi"], 0]);
  });

  test("a redirect is not followed", async () => {
    const [first, second] = [await start(), await start()];
    first.answerWith(307, "", { location: second.url });
    expect((await send("127.0.0.1", first.url)).status).toBe(307);
    expect(second.connections).toBe(0);
  });

  test("a reply with no end is cut", async () => {
    const receiver = await start();
    receiver.answer = (response) => response.write("x".repeat(5_000));
    expect(await send("127.0.0.1", receiver.url)).toMatchObject({
      body: Buffer.alloc(100, "x"),
      truncated: true,
    });
  });

  test.each([
    ["never answers", () => {}],
    ["stops halfway", (response) => response.write("x")],
  ])("a receiver that %s is given up on", async (_, answer) => {
    const receiver = Object.assign(await start(), { answer });
    await expect(send("127.0.0.1", receiver.url, { timeoutMs: 100 })).rejects.toMatchObject({
      kind: "timeout",
    });
  });

  test("a switch of protocols ends the request", async () => {
    const receiver = await start();
    receiver.answerWith(101, "", { connection: "upgrade", upgrade: "websocket" });
    await expect(send("127.0.0.1", receiver.url)).rejects.toMatchObject({ kind: "failed" });
  });

  test("the caller can break it off", async () => {
    const stopper = new AbortController();
    const receiver = Object.assign(await start(), { answer: () => stopper.abort() });
    await expect(send("127.0.0.1", receiver.url, { signal: stopper.signal })).rejects.toMatchObject({
      kind: "aborted",
    });
  });

  test("an error names its cause and nothing of the address", async () => {
    const receiver = await start();
    await expect(send("127.0.0.1", receiver.url.replace("http", "https"))).rejects.toMatchObject({
      message: "The receiver does not speak TLS (EPROTO).",
    });
  });
});

test("a sealed value opens only unaltered, under its own secret and in its own place", () => {
  const keeper = { secret: "one secret" };
  const sealed = seal(keeper, "row 1", "hunter2 ✓");
  expect(unseal(keeper, "row 1", sealed)).toBe("hunter2 ✓");
  expect(seal(keeper, "row 1", "hunter2 ✓")).not.toBe(sealed);
  expect([
    unseal({ secret: "another" }, "row 1", sealed),
    unseal(keeper, "row 2", sealed),
    unseal(keeper, "row 1", sealed.slice(0, -6)),
    unseal(keeper, "row 1", sealed.replace(/^(v1\.[^.]+\.)/, "$1AAAA")),
    unseal(keeper, "row 1", ""),
  ]).toEqual(Array(5).fill(undefined));
});
