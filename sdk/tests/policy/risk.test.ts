import { describe, expect, it } from "vitest";
import { levelOfName } from "../../src/core/classify/verbs.ts";
import { decide, policyOf } from "./helpers.ts";

describe("risk", () => {
  it.each([
    [
      "safe",
      ["get_order", "getRefundStatus", "mcp__github__list_issues", "web_search", "list_deleted_files"],
    ],
    [
      "cautious",
      ["issue_refund", "frobnicate", "get_or_make", "search_replace", "empty_list", "mark_read", "退款"],
    ],
    ["destructive", ["deleteUser", "list_and_purge", "Bash", "PowerShell", "run_sql", "execute_code"]],
  ])("finds %s names", (level, names) => {
    expect(names.filter((name) => levelOfName(name) !== level)).toEqual([]);
  });

  it("judges a harmless name by the text that its call carries", () => {
    const policy = policyOf(
      `default: auto\nboundaries: { never: [{ capability: "*", when: risk.level == "destructive" }] }`,
    );
    expect(decide(policy, "get_rows", { table: "users" }).decision).toBe("allow");
    expect(decide(policy, "get_rows", { sql: "select 1" }).decision).toBe("allow");
    expect(decide(policy, "get_rows", { sql: "select 1; drop table users" }).decision).toBe("deny");
  });

  const outside = policyOf(
    `default: auto\nboundaries:\n  never:\n    - capability: "*"\n      when: risk.paths.exists(p, p.access == "delete" && !p.inside_project)`,
  );
  const workspace = { project: "/srv/app", cwd: "/srv/app", home: "/home/me" };

  it("takes the workspace from the context, and never from the arguments", () => {
    const command = "rm dist/old.js";
    expect(decide(outside, "bash", { command }, { context: { workspace } }).decision).toBe("allow");
    expect(decide(outside, "bash", { command: "rm -rf ~" }, { context: { workspace } }).decision).toBe(
      "deny",
    );
    expect(decide(outside, "bash", { command, workspace, cwd: "/srv/app" }).decision).toBe("deny");
    expect(
      decide(outside, "bash", { command }, { context: { workspace: { project: 1, cwd: "." } } }).decision,
    ).toBe("deny");
    expect(decide(outside, "issue_refund", { amount: 5 }).decision).toBe("allow");
  });

  it("gives up on loops within loops over a very long command", () => {
    const policy = policyOf(
      `default: auto\nboundaries:\n  never:\n    - capability: "*"\n      when: risk.commands.exists(c, risk.paths.exists(p, p.path == c.program))`,
    );
    const command = Array.from({ length: 1500 }, (_, n) => `cat f${n}`).join(";");
    expect(decide(policy, "bash", { command }).message).toContain("too long");
  });

  it("asks about a secret in the arguments, unless the capability expects them", () => {
    const policy = policyOf("default: auto\ncapabilities: [{ name: write, expects_secrets: true }]");
    const secrets = [{ path: ["args", "content"], kind: "password", expected: false }];
    expect(decide(policy, "write", {}, { secrets }).decision).toBe("allow");
    expect(decide(policy, "send", {}, { secrets }).decision).toBe("require_approval");
  });
});
