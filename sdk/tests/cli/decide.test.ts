import { describe, expect, it } from "vitest";
import { projectWith, WORKER } from "./support.ts";

const project = () => projectWith({ "w.yaml": WORKER, "bad.yaml": "id: a\nnevr: x" });

describe("pawly decide", () => {
  it.each([
    [["issue_refund", "--args", '{"amount":20}'], 0, /^allow issue_refund\n {2}decided by w\.yaml:4 /],
    [
      ["issue_refund", "--args", '{"amount":21}'],
      3,
      /^ask .*\n {2}decided by w\.yaml:6 .*\n {2}overruled: w\.yaml:4 /,
    ],
    [["issue_refund", "--args", '{"amount":9}', "--facts", '{"paid":5}'], 4, /decided by w\.yaml:9 /],
    [["issue_refund", "--args", '{"amount":9}', "--constraints", '{"max_refund":0}'], 4, /max_refund/],
    [["lookup_order", "--at", "2101-01-01T00:00:00Z"], 4, /decided by w\.yaml:10 /],
    [["lookup_order", "--confidence", "0.2"], 3, /confidence/],
    [["lookup_ordr"], 3, /default: ask_first[^]*Did you mean "lookup_order"\?/],
    [["--goal", "delete the customer"], 4, /^deny delete_customer\n {2}decided by w\.yaml:8 /],
    [["--goal", "book a flight"], 5, /^no_match\n/],
  ])("%j exits with %i", (parameters, status, output) => {
    expect(project().pawly("decide", "w.yaml", ...parameters)).toEqual({
      status,
      stdout: expect.stringMatching(output),
      stderr: "",
    });
  });

  it("prints the decision as JSON", () => {
    expect(project().json("decide", "w.yaml", "deleteCustomer")).toMatchObject({
      decision: "deny",
      reason_codes: ["boundary_never"],
      reasons: [{ line: 8 }],
    });
  });

  it.each([
    [["w.yaml"], /Name a capability/],
    [["w.yaml", "look", "up"], /Unexpected argument "up"/],
    [["w.yaml", "lookup_order", "--args", "{a:1}"], /--args must be a JSON object/],
    [["w.yaml", "lookup_order", "--args", "{}", "--args", "{}"], /--args is given twice/],
    [["w.yaml", "lookup_order", "--confidence", "high"], /confidence must be a number/],
    [["w.yaml", "lookup_order", "--at", "01/02/2030"], /--at must be a time/],
    [["w.yaml", "lookup_order", "--at", "2030-02-30T00:00:00Z"], /--at must be a time/],
    [["bad.yaml", "lookup_order"], /^bad\.yaml:2:1: error/],
  ])("%j is an error, never a verdict", (parameters, message) => {
    expect(project().pawly("decide", ...parameters)).toEqual({
      status: 2,
      stdout: "",
      stderr: expect.stringMatching(message),
    });
  });
});
