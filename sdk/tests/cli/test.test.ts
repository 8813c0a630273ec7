import { describe, expect, it } from "vitest";
import { projectWith, WORKER } from "./support.ts";

const HEAD = "pawprint: w.yaml\n";
const project = (tests: string) =>
  projectWith({ "p/w.yaml": WORKER, "p/t.yaml": tests, "open.yaml": "id: a\ndefault: auto" });

describe("pawly test", () => {
  const PASSING = `${HEAD}x-refund: &refund { capability: issue_refund }
tests:
  - { <<: *refund, args: { amount: 20 }, expect: allow }
  - { <<: *refund, args: { amount: 21 }, expect: require_approval, reason: boundary_ask_first }
  - { <<: *refund, args: { amount: 9 }, facts: { paid: 5 }, expect: never }
  - { capability: lookup_order, now: 2101-01-01T00:00:00Z, expect: deny }
  - { goal: look up my order, routes_to: lookup_order, expect: allow }
  - { goal: book a flight, expect: no_match }
`;

  it.each([PASSING, `\uFEFF---\r\n${PASSING.replaceAll("\n", "\r\n")}`])("passes file %#", (tests) => {
    const { status, stdout } = project(tests).pawly("test", "p/t.yaml");
    expect([status, stdout]).toEqual([0, expect.stringContaining("6 passed, 0 failed.")]);
  });

  it("tests another Pawprint when told to", () => {
    expect(project(PASSING).json("test", "p/t.yaml", "--pawprint", "open.yaml")).toMatchObject({
      ok: false,
      passed: 2,
    });
  });

  it("says where a test failed, and which line decided", () => {
    const { status, stdout } = project(`${HEAD}tests:
  - { name: erasing, capability: delete_customer, expect: allow }
  - { goal: look up my order, routes_to: issue_refund, expect: allow }
  - { capability: isue_refund, expect: ask, reason: boundary_ask_first }
`).pawly("test", "p/t.yaml");
    expect(status).toBe(1);
    expect(stdout).toMatch(
      /FAIL {2}erasing \(p\/t\.yaml:3\)\n +expected allow, got deny\n +decided by p.w\.yaml:8/,
    );
    expect(stdout).toContain("go to issue_refund, got lookup_order");
    expect(stdout).toMatch(/got capability_mismatch[^]*Did you mean "issue_refund"\?[^]*0 passed, 3 failed/);
  });

  it.each([
    ["# nothing\n", /The test file is empty/],
    [`${HEAD}tests: []`, /has no tests/],
    [`${HEAD}test: [{ capability: a, expect: ask }]`, /:2:1: .*Did you mean "tests"/],
    [`${HEAD}tests: [{ capability: a, arg: {}, expect: ask }]`, /Did you mean "args"/],
    [`${HEAD}tests: [{ capability: a }]`, /has no "expect"/],
    [`${HEAD}tests: [{ capability: a, expect: alow }]`, /Did you mean "allow"/],
    [`${HEAD}tests: [{ expect: no_match }]`, /neither a "capability" nor a "goal"/],
    [`${HEAD}tests: [{ capability: a, routes_to: a, expect: ask }]`, /"routes_to" is for/],
    [`${HEAD}tests: [{ capability: a, args: 5, expect: ask }]`, /"args" must be a map/],
    [`${HEAD}tests: [{ capability: a, args: { n: .inf }, expect: ask }]`, /:2:\d+: .*args\.n is Infinity/],
    [`${HEAD}tests: [{ capability: a, expect: ask }]\ntests: []`, /"tests" is repeated/],
    ["tests: [{ capability: a, expect: ask }]", /names no Pawprint/],
  ])("refuses %j", (tests, message) => {
    expect(project(tests).pawly("test", "p/t.yaml")).toEqual({
      status: 2,
      stdout: "",
      stderr: expect.stringMatching(message),
    });
  });
});
