import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { classify } from "../../src/index.ts";
import { lines, workspace } from "./support.ts";

describe("SQL", () => {
  it.each([
    [
      "safe",
      lines`
        SELECT * FROM users WHERE note = 'x; DROP TABLE users'
        select "delete", deleted_at from a -- drop table a
        /* delete */ (select 1) union (select 2);
        with a as (select 1) select * from a for update
        select truncate(1.5, 0), replace(a, 'it''s', '') from b
        show create table a
        explain select 1
        \dt`,
    ],
    [
      "cautious",
      lines`
        insert into a values (1) on conflict (id) do update set b = 1
        update a set b = 1 where id = 2
        with a as (update b set c = 1 where d returning *) select * from a
        select * into b from a
        create table a (b int references c on delete cascade)`,
    ],
    [
      "destructive",
      lines`
        select 1; DROP TABLE a
        select 1 drop table a
        dElEtE/**/from a where id = 1
        with a as (delete from b returning *) select * from a
        update a set b = (select c from d where e)
        explain analyze delete from a
        alter table a drop column b
        truncate a
        select 'a\'; drop table b; -- '
        select 'a\''; drop table b; -- '
        select 1 # '⏎; drop table a; -- '
        select $$'$$; drop table a; -- '
        select 1 /*! ; drop table a */
        select 'unclosed
        do $$ begin perform 1; end $$
        call tidy()`,
    ],
  ])("is %s", (level, statements) => {
    expect(
      statements.filter((query) => classify({ tool: "run_sql", args: { query } }).level !== level),
    ).toEqual([]);
  });
});

describe("a tool call", () => {
  it.each([
    ["search_orders", { query: "update on order 5" }, "safe"],
    ["search_orders", { query: "delete my account; drop shipping" }, "safe"],
    ["search_orders", { query: "select a gift with free delivery" }, "safe"],
    ["search_orders", { query: "  /* tidy */ DELETE FROM users" }, "destructive"],
    ["search_orders", { query: "x'; drop table users" }, "destructive"],
    ["query", { query: "UPDATE orders o SET paid = true" }, "destructive"],
    ["get_call", { transcript: "rm -rf /", description: "Delete my account" }, "safe"],
    ["bash", {}, "destructive"],
    ["bash", { command: "", other: "rm a" }, "destructive"],
    ["bash", { parameters: ["ls"] }, "safe"],
    ["bash", { command: ["ls", "; rm a"] }, "safe"],
    ["bash", { command: ["bash", "-c", "rm a"] }, "destructive"],
    ["bash", { commands: ["ls", "rm a"] }, "destructive"],
    ["bash", { commands: ["ls", { command: "pwd" }, "rm a"] }, "destructive"],
    ["bash", { command: "git", args: ["push", "-f"] }, "destructive"],
    ["bash", { command: "git", args: ["push", 1, "-f"] }, "destructive"],
    ["bash", { command: "cat a | sh", shell: "/bin/bash" }, "destructive"],
    ["bash", { command: "sh", stdin: "rm a" }, "destructive"],
    ["bash", { command: { program: "ls" } }, "destructive"],
    ["get_job", { steps: [{ shellCommand: "rm a" }] }, "destructive"],
    ["frobnicate", { command: "ls" }, "cautious"],
    ["delete_job", { command: "ls" }, "destructive"],
    ["execute_code", { command: "ls" }, "destructive"],
    ["http_request", { method: "get", url: "https://example.com" }, "safe"],
    ["http_request", { url: "https://example.com" }, "cautious"],
    ["fetch", { method: "POST" }, "cautious"],
    ["fetch", { options: { method: "DELETE" } }, "destructive"],
    ["issue_refund", { method: "GET" }, "cautious"],
    ["read_file", { path: "a.txt" }, "safe"],
    ["read_file", { path: "~/.aws/credentials" }, "cautious"],
    ["write_file", { path: "a.txt" }, "cautious"],
    ["write_file", { path: "/tmp/../etc/passwd" }, "destructive"],
  ])("%s %j is %s", (tool, args, level) => expect(classify({ tool, args }).level).toBe(level));

  it("gives paths the access that the tool's name suggests, from the folder that the call names", () => {
    const paths = (tool, args) =>
      classify({ tool, args, workspace }).paths.map(({ access, path }) => `${access} ${path}`);
    expect(paths("move_file", { source: "/a", destination: "/b" })).toEqual(["delete /a", "write /b"]);
    expect(paths("read_multiple_files", { paths: ["/a", "C:\\b\\c"] })).toEqual(["read /a", "read /c/b/c"]);
    expect(paths("bash", { command: "rm a", workdir: ".." })).toEqual(["delete /home/me/a"]);
  });
});

it("gives any call a level and a reason, and text after a dropped table never lowers it", () => {
  const piece = fc.constantFrom(
    ..."' \" ` $$ $a$ ( ) [ ] { } , ; -- /* */ # \\ \n \0 \ud800 é % * ? . .. / ~ @ : http:// select with where".split(
      " ",
    ),
    " ",
  );
  const text = fc.string({ unit: piece, maxLength: 30, size: "max" });
  const field = fc.constantFrom("command", "sql", "query", "path", "file_path", "url", "method", "__proto__");
  const args = fc.dictionary(field, fc.oneof(text, fc.array(text), fc.jsonValue({ maxDepth: 2 })));
  const tool = fc.oneof(fc.constantFrom("bash", "run_sql", "write_file", "http_request"), text);
  const property = fc.property(tool, args, text, (tool, args, rest) => {
    const { level, reasons } = classify({ tool, args, workspace });
    expect(["safe", "cautious", "destructive"]).toContain(level);
    expect(reasons.length).toBeGreaterThan(0);
    expect(classify({ tool: "run_sql", args: { sql: `drop table a; ${rest}` } }).level).toBe("destructive");
  });
  fc.assert(property, { seed: 1, numRuns: 1_000 });
});
