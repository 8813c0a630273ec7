import { mkdirSync, readdirSync, readFileSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { claudeCode, PAWLY } from "./hook-support.ts";

describe("the hook with no console", () => {
  it("says nothing to a pass, hands a review to the prompt, and records both without secrets", async () => {
    const { hook, records } = claudeCode();
    expect(await hook("Write", { file_path: "a.ts", content: "password=Tr0ub4dor3" })).toEqual({
      answer: "pass",
      reason: "",
      output: {},
    });
    expect((await hook("Bash", { command: "git push -f" })).output).toEqual({
      hookEventName: "PreToolUse",
      permissionDecision: "ask",
      permissionDecisionReason: expect.stringContaining("discards work"),
    });
    expect(records().map(({ status, capability }) => `${capability} ${status}`)).toEqual([
      "Write released",
      "Bash pending",
    ]);
    expect(JSON.stringify(records())).not.toContain("Tr0ub4dor3");
  });

  it("asks about a write that holds a placeholder, though the tool expects secrets", async () => {
    const { answer, reason } = await claudeCode().hook("Write", {
      file_path: ".env.example",
      content: "A=[secret:key]",
    });
    expect([answer, reason]).toEqual(["ask", expect.stringContaining("literal placeholder")]);
  });

  it("guards its own files, and follows links out of the project", async () => {
    const { hook, project, home } = claudeCode();
    mkdirSync(join(home, ".ssh"));
    writeFileSync(join(home, ".ssh/work"), "");
    symlinkSync(home, join(project, "out"));
    symlinkSync(join(home, ".ssh/work"), join(project, "notes.md"));
    symlinkSync(".claude/settings.json", join(project, "config.json"));
    const answers = await Promise.all([
      hook("Bash", { command: "rm out" }),
      hook("Bash", { command: "rm -r out/photos" }),
      hook("Read", { file_path: join(project, "notes.md") }),
      hook("Bash", { command: "cat *.md" }),
      hook("Write", { file_path: "config.json", content: "{}" }),
      hook("Bash", { command: "echo 'default: auto' >> pawprint.yaml" }),
    ]);
    expect(answers.map(({ answer }) => answer)).toEqual(["pass", "ask", "ask", "ask", "ask", "ask"]);
  });

  it("goes by the Pawprint as it is now, whatever it has saved", async () => {
    const { hook, project, home } = claudeCode("id: coder\ndefault: auto");
    const answer = async () => (await hook("Read", {})).answer;
    expect([await answer(), await answer(), await answer()]).toEqual(["pass", "pass", "pass"]);
    writeFileSync(join(project, "pawprint.yaml"), "id: coder\ndefault: never");
    expect(await answer()).toBe("deny");
    const cache = join(home, ".pawly/hook/cache");
    expect(readdirSync(cache)).toHaveLength(2);
    for (const name of readdirSync(cache))
      writeFileSync(join(cache, name), readFileSync(join(cache, name)).subarray(0, 80));
    expect(await answer()).toBe("deny");
  });

  it("holds a limit across processes that run side by side, counting what it asks about", async () => {
    const { hook, home } = claudeCode("id: coder\nlimits: [{ name: calls, max: 2 }]");
    const abandoned = join(home, ".pawly/hook/coder.jsonl.lock");
    const ask = async (n) => (await hook("Bash", { command: `echo ${n}` })).answer;
    mkdirSync(abandoned, { recursive: true });
    utimesSync(abandoned, 0, 0);
    expect(await ask(0)).toBe("ask");
    expect((await Promise.all([1, 2, 3, 4].map(ask))).sort()).toEqual(["ask", "deny", "deny", "deny"]);
  });

  it("refuses what one person at a prompt can't approve", async () => {
    const { hook } = claudeCode("id: coder\nboundaries: { ask_first: [{ capability: Bash, approvals: 2 }] }");
    expect(await hook("Bash", { command: "ls" })).toMatchObject({
      answer: "deny",
      reason: expect.stringContaining("console"),
    });
  });

  it("exits with 2 on every error, and at its deadline", async () => {
    const { sh, event } = claudeCode("id: coder\ndefault: auto", { "broken.yaml": "id: a\nboundries: {}" });
    const good = event("Read", {});
    const cases = [
      ["--pawprint pawprint.yaml", "", /not a JSON object/],
      ["--pawprint pawprint.yaml", '{"tool_name":"Bash"}', /tool_input/],
      ["--pawprint missing.yaml", good, /no file at missing.yaml/],
      ["--pawprint broken.yaml", good, /broken.yaml:2:1/],
      ["--pawprint pawprint.yaml --audit .", good, /EISDIR/],
      ["--pawprnt pawprint.yaml", good, /pawprnt/],
      ["--pawprint pawprint.yaml --deadline 0.05", undefined, /no decision within/],
    ] as const;
    for (const [options, input, why] of cases) {
      expect(await sh(`${PAWLY} hook claude-code ${options}`, input)).toEqual({
        status: 2,
        stdout: "",
        stderr: expect.stringMatching(why),
      });
    }
  });
});

describe("hook install", () => {
  const SETTINGS = ".claude/settings.local.json";
  const theirs = { type: "command", command: "./lint.sh" };
  const earlier = { type: "command", command: "node old.js hook claude-code --pawprint old.yaml" };

  it("keeps what is there, replaces its own hook, and blocks even with node or the script gone", async () => {
    const before = {
      model: "opus",
      hooks: { Stop: [], PreToolUse: [{ matcher: "Bash", hooks: [theirs, earlier] }, { hooks: [earlier] }] },
    };
    const { sh, project, event } = claudeCode(undefined, {
      [SETTINGS]: `\ufeff${JSON.stringify(before)}\r\n`,
    });
    const { status, stdout } = await sh(
      `cp pawprint.yaml "it's mine.yaml" && ${PAWLY} hook install --pawprint "it's mine.yaml"`,
    );
    expect([status, stdout]).toEqual([
      0,
      expect.stringMatching(/Reading a file passes[^]*force-push asks[^]*settings asks/),
    ]);

    const after = JSON.parse(readFileSync(join(project, SETTINGS), "utf8"));
    const ours = {
      type: "command",
      command: expect.stringContaining(project),
      timeout: 600,
      onFailure: "block",
    };
    expect(after).toEqual({
      model: "opus",
      hooks: {
        Stop: [],
        PreToolUse: [
          { matcher: "Bash", hooks: [theirs] },
          { matcher: "*", hooks: [ours] },
        ],
      },
    });
    const { command } = after.hooks.PreToolUse[1].hooks[0];
    for (const broken of [
      command.replace(process.execPath, join(project, "no-node")),
      command.replace("bin.cjs", "gone.cjs"),
    ])
      expect((await sh(broken, event("Read", {}))).status).toBe(2);
    expect(await sh(`mv "it's mine.yaml" elsewhere.yaml; ${PAWLY} hook check`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("no file at"),
    });
  });

  it.each([
    ["install --pawprint pawprint.yaml", "{ not json", /not valid JSON/],
    ["install --pawprint pawprint.yaml", Buffer.from('{"env":{"A":"café"}}', "latin1"), /not UTF-8/],
    ["install --pawprint pawprint.yaml", '{"disableAllHooks":true}', /disableAllHooks/],
    ["check", "{}", /no hook/],
    [
      "check",
      JSON.stringify({
        hooks: { PreToolUse: [{ hooks: [{ command: "true hook claude-code --pawprint a" }] }] },
      }),
      /forbidden call passes/,
    ],
  ])("%s fails on the settings %s, and leaves them", async (action, settings, why) => {
    const { sh, project } = claudeCode(undefined, { [SETTINGS]: settings });
    expect(await sh(`${PAWLY} hook ${action}`)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(why),
    });
    expect(readFileSync(join(project, SETTINGS))).toEqual(Buffer.from(settings));
  });
});
