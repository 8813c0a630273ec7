import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { Shield } from "../../src/core/shield/secrets.ts";
import { stripeKey } from "./fakes.ts";

const shield = new Shield([]);
const HIDDEN = "[secret:stripe_key]";
const output = <T>(result: T, known?: string[]) =>
  shield.maskOutput(result, known) as { value: T; found: boolean };

test("a result with no secret comes back as the very same value", () => {
  const cycle: Record<string, unknown> = {};
  cycle.self = cycle;
  const revoked = Proxy.revocable({}, {});
  revoked.revoke();
  const throwing = {
    get broken() {
      throw new Error("no");
    },
  };
  const sparse: unknown[] = [];
  sparse[4e9] = 1;
  for (const result of [
    undefined,
    NaN,
    1n,
    "hi",
    cycle,
    [revoked.proxy],
    throwing,
    sparse,
    new Map([[NaN, NaN]]),
  ]) {
    const { value, found } = output(result);
    expect(Object.is(value, result)).toBe(true);
    expect(found).toBe(false);
  }
});

test("tokens and known values are masked in a copy, and named keys are left alone", () => {
  const result = Object.freeze({
    log: [`key ${stripeKey}`, "bad hunter2"],
    api_key: stripeKey,
    rest: { n: 1n },
  });
  const { value, found } = output(result, ["hunter2"]);
  expect(found).toBe(true);
  expect(value).toEqual({
    log: [`key ${HIDDEN}`, "bad [secret:repeated]"],
    api_key: stripeKey,
    rest: { n: 1n },
  });
  expect(value.rest).toBe(result.rest);
  expect(result.log[0]).toContain(stripeKey);
});

test("no path through a cycle leads back to the secret", () => {
  const parent = { note: stripeKey, child: {} as { parent?: unknown } };
  parent.child.parent = parent;
  const { value } = output(parent);
  expect(value.note).toBe(HIDDEN);
  expect(value.child.parent).toBe(value);
});

test("maps, sets, errors and instances keep their types", () => {
  class Reply {
    text = stripeKey;
    shout() {
      return `${this.text}!`;
    }
  }
  const error = new TypeError(stripeKey, { cause: stripeKey });
  const { value } = output({
    map: new Map([[stripeKey, [stripeKey]]]),
    set: new Set([stripeKey]),
    error,
    reply: new Reply(),
  });
  expect(value.map).toEqual(new Map([[HIDDEN, [HIDDEN]]]));
  expect(value.set).toEqual(new Set([HIDDEN]));
  expect(value.reply.shout()).toBe(`${HIDDEN}!`);
  expect(value.error).toBeInstanceOf(TypeError);
  expect([value.error.message, value.error.cause]).toEqual([HIDDEN, HIDDEN]);
  expect(value.error.stack).not.toContain(stripeKey);
});

test("a copied DOMException still has its name", () => {
  const { value } = output(new DOMException(stripeKey, "AbortError"));
  expect([value.name, value.message]).toEqual(["AbortError", HIDDEN]);
});

test("a stream is handed on unread", async () => {
  const stream = Readable.from(["a"]);
  const { value } = output({ stream, note: stripeKey });
  expect(value.stream).toBe(stream);
  expect(await stream.toArray()).toEqual(["a"]);
});

test("depth is no obstacle", () => {
  let result: unknown = stripeKey;
  for (let depth = 0; depth < 20_000; depth++) result = [result];
  let inner = output(result).value;
  while (Array.isArray(inner)) inner = inner[0];
  expect(inner).toBe(HIDDEN);
});

test("a value with no end counts as holding a secret", () => {
  const endless = (): object => ({
    get next() {
      return endless();
    },
  });
  expect(output(endless()).found).toBe(true);
});
