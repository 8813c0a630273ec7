import { describe, expect, it } from "vitest";
import { carriesCommand } from "../../src/core/classify/commands.ts";
import { levelOfName } from "../../src/core/classify/verbs.ts";
import type { JsonObject } from "../../src/core/json.ts";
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

  it.each<[JsonObject, boolean]>([
    [{ command: "ls" }, true],
    [{ steps: [{ shellCommand: "ls" }] }, true],
    [{ argv: ["ls", "-l"] }, true],
    [{ command: { program: "ls" } }, true],
    [{ query: "  /* tidy */ DELETE FROM users" }, true],
    [{ query: "x'; drop table users" }, true],
    [{ query: "blue shoes" }, false],
    [{ transcript: "hello", description: "Delete my account", zip_code: "12345" }, false],
  ])("says whether %j carries a command", (args, expected) => {
    expect(carriesCommand(args)).toBe(expected);
  });

  it("makes a harmless name destructive when its call carries a command", () => {
    const policy = policyOf(
      `default: auto\nboundaries: { never: [{ capability: "*", when: risk.level == "destructive" }] }`,
    );
    expect(decide(policy, "get_rows", { table: "users" }).decision).toBe("allow");
    expect(decide(policy, "get_rows", { sql: "select 1" }).decision).toBe("deny");
  });
});
