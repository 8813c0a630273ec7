import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseDefinition } from "@/lib/skills/draft.ts";
import { buildRequest } from "@/lib/skills/hosted/build-request.ts";
import { secretsOf, withCredential } from "@/lib/skills/hosted/credential.ts";
import { scrub } from "@/lib/skills/hosted/scrub.ts";

const URL_BASE = "https://service.invalid/a";
const define = (request, auth?) =>
  parseDefinition({ name: "a", request: { method: "POST", url: URL_BASE, ...request }, auth });
const build = (request, args) => buildRequest(define(request), { args, actionId: "act_1" });

describe("an argument stays data", () => {
  const pieces = [
    "..",
    ".",
    "/",
    "\\",
    "?",
    "#",
    "&",
    "=",
    "%2e",
    '"',
    "\r\n",
    " ",
    "é",
    "{args.x}",
    "$&",
    "a",
  ];
  const tricky = fc.array(fc.constantFrom(...pieces), { maxLength: 6 }).map((each) => each.join(""));

  test("in a query, a JSON body and a form", () => {
    const body = { whole: "{args.x}", part: "<{args.x}>" };
    fc.assert(
      fc.property(tricky, (x) => {
        const sent = { whole: x, part: `<${x}>` };
        const json = build({ query: body, body }, { x });
        expect([Object.fromEntries(new URL(json.url).searchParams), JSON.parse(json.body)]).toEqual([
          sent,
          sent,
        ]);
        expect(
          Object.fromEntries(new URLSearchParams(build({ body, encoding: "form" }, { x }).body)),
        ).toEqual(sent);
      }),
    );
  });

  test.each(["a/b", "a?b=c#d", "%2e%2e", "a\\b", "v1.2", "é $&"])("in a path: %j", (x) => {
    const { pathname, search } = new URL(build({ url: `${URL_BASE}/{args.x}/z` }, { x }).url);
    expect([pathname.split("/").map(decodeURIComponent), search]).toEqual([["", "a", x, "z"], ""]);
  });

  test.each(["..", ".", "", "a/../b", "..\\b", "..;", "\ud800", null, ["a"]])(
    "or is refused there: %j",
    (x) => {
      expect(() => build({ url: `${URL_BASE}/{args.x}/z` }, { x })).toThrow(/^args\.x /);
    },
  );

  test("in a header and in a form's keys, or is refused", () => {
    expect(() => build({ headers: { "X-A": "{args.x}" } }, { x: "a\r\nX-B: b" })).toThrow(/one line/);
    const form = { body: { m: "{args.x}" }, encoding: "form" };
    expect(build(form, { x: { "a&b": [1, 2] } }).body).toBe("m%5Ba%26b%5D=1&m%5Ba%26b%5D=2");
    expect(() => build(form, { x: { "a][b": 1 } })).toThrow(/bracket/);
  });
});

test("a credential goes where `auth` says", () => {
  const signed = (auth) => withCredential(build({ query: { a: "1" } }, {}), define({}, auth), "me:p&w");
  expect(signed({ type: "basic" }).headers.authorization).toBe("Basic bWU6cCZ3");
  expect(signed({ type: "query", name: "key" }).url).toBe(`${URL_BASE}?a=1&key=me%3Ap%26w`);
});

describe("an echoed credential is masked", () => {
  const secret = 'Zq8/vT3+kL"m9-Xw2_Rb7&Yn4=Hd6<e';
  const each = (write) => [...secret].map((character) => write(character.charCodeAt(0))).join("");
  const base64 = (before) => btoa(`${before}${secret}!`);

  test.each([
    secret,
    secret.toUpperCase(),
    secret.slice(0, 20),
    encodeURIComponent(encodeURIComponent(secret)),
    JSON.stringify(JSON.stringify(secret)).slice(3, -3).replaceAll("/", "\\/"),
    each((code) => `\\u00${code.toString(16)}`),
    each((code) => `&#${code};`),
    each((code) => `&#x${code.toString(16)};`),
    secret.replace("&", "&amp;").replace("<", "&lt;").replace('"', "&quot;"),
    Buffer.from(secret).toString("hex").toUpperCase(),
  ])("as %s", (echo) => {
    expect(scrub(`a\\n%20 (${echo}) &amp; b`, [secret])).toBe("a\\n%20 ([secret:credential]) &amp; b");
  });

  test.each([
    base64(""),
    base64("a"),
    base64("ab"),
    encodeURIComponent(base64("a")),
    base64("").replace(/.{10}/g, "$&\r\n"),
    Buffer.from(secret).toString("base64url"),
  ])("in base64, as %j", (echo) =>
    expect(scrub(echo, [secret])).toMatch(/^.{0,3}\[secret:credential\](?:.|%3D){0,6}$/s),
  );

  test.each(["utf8", "hex", "base64"])(
    "but not so that an echo of guesses in %s spells it out",
    (encoding) => {
      const token = "service_key_live_Zq8vT3kLm9Xw2Rb7Yn4Hd6Pc5";
      const encode = (text) => Buffer.from(text).toString(encoding);
      // Whoever knows any start of it learns nothing of the next character, short of the end of a block.
      const telling = [...token].flatMap((next, known) => {
        const [right, wrong] = [next, "0"].map((guess) => {
          const sent = encode(`${token.slice(0, known)}${guess}000000`);
          return scrub(sent, [token]).replace(/[^[\]]/g, ".");
        });
        return right === wrong ? [] : known + 1;
      });
      expect(telling.length).toBeLessThanOrEqual(4);
    },
  );

  test("in part: the password, the key that stands for a user, and the token after its scheme", () => {
    const masked = (auth, credential, text) => scrub(text, secretsOf(define({}, auth), credential));
    expect(masked({ type: "basic" }, "api:hunter2", "api hunter2")).toBe("api [secret:credential]");
    expect(masked({ type: "basic" }, "key12345:", "key12345")).toBe("[secret:credential]");
    expect(masked({ type: "header", name: "A" }, "Token abc12345", "abc12345")).toBe("[secret:credential]");
  });
});

test("a form that is made of an argument takes no bracket in a key", () => {
  const definition = define({ encoding: "form", body: "{args}" });
  expect(buildRequest(definition, { args: { a: 1 }, actionId: "a" }).body).toBe("a=1");
  expect(() => buildRequest(definition, { args: { a: 1, "a[]": 9 }, actionId: "a" })).toThrow(/bracket/);
});
