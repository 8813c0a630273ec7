import fc from "fast-check";
import { expect, test } from "vitest";
import { maskCall, maskRecordedCall } from "../../src/core/gate/masking.ts";
import { Trial } from "../../src/core/gate/trial.ts";
import { Shield } from "../../src/core/shield/secrets.ts";
import { parsePawprint, ReviewService } from "../../src/index.ts";
import { describeRequest } from "../../src/runtime/review/describe-request.ts";
import { localAgent } from "../runtime/support.ts";

const CODE = "placeholder_in_arguments";
const PASSWORD = "Zq8vT3kLm9Xw2";
const OPEN = `id: files
default: auto
protection: { level: open }
capabilities: [{ name: safe_reply, description: Reply to a customer, read_only: true, expects_secrets: true }]`;
const callWith = (args) => ({ capability: "safe_reply", args, context: {}, constraints: {} });

test.each([
  { content: '{"retries":3,"password":"[secret:password]"}' },
  { password: "[secret:password]" },
  { to: ["ann@example.com", { cc: "[personal:email]" }] },
  { env: { "[secret:github_token]": true } },
  { headers: { authorization: "Bearer [secret:bearer_token]" } },
  { credentials: { user: "ann", pass: PASSWORD, key: "[secret:credential]" } },
  { content: `password=[secret:password]\npassword=${PASSWORD}` },
  { argv: ["--password", "[secret:repeated]"] },
  { url: "https://example.com/?key=%5Bsecret%3Aapi_key%5D" },
  { command: String.raw`sed -i 's/x/\[secret:my_field\]/' a.txt` },
  { url: `https://example.com/?token=${PASSWORD}%5Bsecret%3Atoken%5D${PASSWORD}` },
  { content: "the first half…[cut]" },
  { content: `password=${PASSWORD}…[cut]` },
])("%j asks, whatever the Pawprint allows, and masking it again changes nothing", async (args) => {
  const { pawly, runs } = localAgent({ pawprint: OPEN });
  const { status, error, actionReceipt } = await pawly.execute({ capability: "safe_reply", args });
  expect([status, actionReceipt.decision?.reason_codes, runs]).toEqual(["needs_review", [CODE], []]);
  expect(error?.message).toContain("make a call without the placeholder");
  expect(pawly.decide({ capability: "safe_reply", args }).reason_codes).toEqual([CODE]);

  const { call } = maskCall(callWith(args), new Shield());
  expect(JSON.stringify(call)).not.toContain(PASSWORD);
  expect(maskCall(call, new Shield()).call).toEqual(call);
});

test("a placeholder that masking wrote is no reason to ask, also when more is masked later", async () => {
  const args = { password: PASSWORD, account: { note: `It is ${PASSWORD}` }, list: "[secret]" };
  const { pawly, runs } = localAgent({ pawprint: OPEN });
  await pawly.execute({ capability: "safe_reply", args });
  expect(runs).toEqual([{ capability: "safe_reply", args }]);

  const { call } = maskCall(callWith(args), new Shield());
  expect(maskCall(call, new Shield()).call).toBe(call);
  const again = maskCall(call, new Shield(["account"])).call;
  expect([again.args.account, again.placeholders]).toEqual(["[secret:account]", undefined]);
  expect(again.secrets).toEqual(expect.arrayContaining(call.secrets));
});

test("masking neither hides a literal placeholder nor makes one, and changes nothing the second time", () => {
  const sent = ["[secret:password]", "[secret:repeated]", "%5Bsecret%3Akey%5D", "…[cut]"];
  const piece = fc.constantFrom(
    ...sent,
    PASSWORD,
    "tiger",
    "password",
    "A_KEY",
    "--token ",
    "?sig=",
    "://a:",
    ..."=:'\" @&\n<>/",
  );
  const text = fc.array(piece, { maxLength: 10 }).map((pieces) => pieces.join(""));
  const given = fc.dictionary(fc.oneof(text, piece), fc.oneof(text, fc.array(text, { maxLength: 3 })), {
    maxKeys: 3,
  });
  fc.assert(
    fc.property(given, (args) => {
      const { call } = maskCall(callWith(args), new Shield());
      const listed = sent.filter((each) => call.placeholders?.some(({ text }) => text === each));
      expect(listed).toEqual(sent.filter((each) => JSON.stringify(args).includes(each)));
      expect(maskCall(call, new Shield()).call).toEqual(call);
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test("a goal counts only where the skill gets it as an argument", async () => {
  const { pawly } = localAgent({ pawprint: OPEN });
  const objective = "Reply to the customer with [secret:password]";
  expect((await pawly.execute({ capability: "safe_reply", objective })).status).toBe("completed");
  expect((await pawly.achieve({ objective })).status).toBe("needs_review");
});

test("in a record, only the placeholders that it lists are the caller's", () => {
  const recorded = callWith({ to: "[personal:email]" });
  expect(maskRecordedCall(recorded, new Shield()).call).toBe(recorded);
  const trial = new Trial({ file: parsePawprint(OPEN) });
  const placeholders = [{ path: ["args", "to"], text: "[personal:email]" }];
  expect(trial.decide({ ...recorded, placeholders: [] }).decision).toBe("allow");
  expect(trial.decide({ ...recorded, placeholders }).decision).toBe("require_approval");
});

test("a reviewer is told which is which, and the skill gets the text as it was sent", async () => {
  let lines;
  const review = ReviewService.callback(
    (request) => ((lines = describeRequest(request)), { approved: true }),
  );
  const { pawly, runs } = localAgent({ pawprint: OPEN, review });
  const args = { content: `password=[secret:password] password=${PASSWORD}` };
  await pawly.execute({ capability: "safe_reply", args });
  expect(lines.slice(-3)).toEqual([
    '    content: "password=[secret:password] password=[secret:password_2]"',
    "  Masked (the skill gets the real value): [secret:password_2] in args.content",
    "  Literal text (the skill gets the placeholder itself): [secret:password] in args.content",
  ]);
  expect(runs).toEqual([{ capability: "safe_reply", args }]);
});

test("an edit may keep or remove a placeholder, but not add one", async () => {
  let faults;
  const review = ReviewService.callback((_, { checkEdit }) => {
    faults = [{ a: "[secret:password] too" }, { b: "[secret:password]" }, { a: ["[personal:name]"] }].map(
      checkEdit,
    );
    return { approved: true, args: { a: "none" } };
  });
  const { pawly, runs } = localAgent({ pawprint: OPEN, review });
  const { actionReceipt } = await pawly.execute(callWith({ a: "[secret:password]", b: "" }));
  expect(faults).toEqual([undefined, expect.stringContaining("args.b"), expect.stringContaining("args.a")]);
  expect([runs[0].args, actionReceipt.decision?.decision]).toEqual([{ a: "none", b: "" }, "allow"]);
});
