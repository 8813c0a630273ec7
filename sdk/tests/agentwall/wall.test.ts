import { PassThrough } from "node:stream";
import { describe, expect, it, vi } from "vitest";
import { BlockedError, ConfigError, TerminalApproval, ToolSpec } from "../../src/agentwall/index.ts";
import * as pawly from "../../src/index.ts";
import { replying, serve } from "../skills/support.ts";
import { CONFIG, wallIn } from "./support.ts";

const WIPE = { text: "WIPE  all" };
const noTerminal = () => new TerminalApproval({ input: { isTTY: false } });
const withFile = (text: string) => ({ files: { "agentwall.yaml": text } });

describe("classification", () => {
  it.each([
    ["Look", WIPE, "destructive", "wipes"],
    ["look", { deep: [{ text: "wipe\tall" }] }, "destructive", "wipes"],
    ["look", { text: "wipe all", token: "abc123abc123" }, "destructive", "wipes"],
    ["get_draft", WIPE, "cautious", "drafts"],
    ["delete_note", { path: "scratch/a" }, "safe", "scratch-is-free"],
    ["delete_note", { path: "diary/a", hint: "scratch/" }, "destructive", undefined],
    ["get_weather", WIPE, "safe", undefined],
    ["bash", { command: "git status" }, "safe", undefined],
    ["bash", { command: "git push --force" }, "destructive", undefined],
  ])("%s %j is %s", (tool, args, classification, rule) => {
    const verdict = wallIn().wall.classify(tool, args);
    expect([verdict.classification, verdict.rule]).toEqual([classification, rule]);
  });

  it("needs both patterns of a rule, with their spaces", () => {
    const { wall } = wallIn();
    expect(["halt now", "halted"].map((text) => wall.classify("look", { text }).rule)).toEqual([
      "wipes",
      undefined,
    ]);
  });

  it("takes the default where that is stricter, and asks about every level above a listed one", async () => {
    const config = { default_classification: "cautious", approval: { levels: ["cautious"] } };
    const { wall } = wallIn({ config, approval: noTerminal() });
    expect(wall.classify("get_weather")).toEqual({ classification: "cautious" });
    for (const name of ["get_weather", "delete_all"])
      await expect(wall.wrap(name, () => {})({})).rejects.toThrow(BlockedError);
  });
});

describe("the settings", () => {
  it.each([
    ["aproval: { levels: [safe] }", /line 1, column 1: Unknown key "aproval".*"approval"/],
    ["approval: { levels: [destuctive] }", /Did you mean "destructive"/],
    ["approval:\n  levels:\n", /"levels" is left empty/],
    ["approval: { provider: webhook }", /no webhook.url/],
    ["webhook: { timeout_seconds: soon }", /must be a number/],
    ["rules: [{ classification: safe, tool_patern: a }]", /Did you mean "tool_pattern"/],
    ["rules: [{ classification: safe, tool_pattern: }]", /"tool_pattern" must be text/],
    ["rules: [{ classification: safe }]", /has no pattern/],
    ["rules: [{ tool_pattern: a }]", /has no "classification"/],
    ["rules: [{ classification: safe, tool_pattern: 'a(?=b)' }]", /RE2/],
    ["rules: []\nrules: []", /repeated/],
  ])("refuses %j", (text, message) => {
    expect(() => wallIn(withFile(text))).toThrow(ConfigError);
    expect(() => wallIn(withFile(text))).toThrow(message);
  });

  it.each([
    [{ AGENTWALL_CONFIG: "gone.yaml" }, /no agentwall configuration at gone.yaml/],
    [{ AGENTWALL_APPROVAL_LEVEL: "safe" }, /Did you mean "AGENTWALL_APPROVAL_LEVELS"/],
    [{ AGENTWALL_APPROVAL_LEVELS: "," }, /AGENTWALL_APPROVAL_LEVELS is not valid/],
    [{ AGENTWALL_DEFAULT_CLASSIFICATION: "high" }, /one of safe, cautious, destructive/],
  ])("refuses the environment %j", (env, message) => {
    expect(() => wallIn({ env })).toThrow(message);
  });

  it("reads the file that AGENTWALL_CONFIG names, under the environment's overrides", async () => {
    const { wall, events } = wallIn({
      files: { "agentwall.yaml": CONFIG, "other.json": '\uFEFF{"redact_keys": ["badge"]}\r\n' },
      env: {
        AGENTWALL_CONFIG: "other.json",
        AGENTWALL_AGENT_ID: "night-shift",
        AGENTWALL_APPROVAL_LEVELS: "[]",
        AGENTWALL_DEFAULT_CLASSIFICATION: "destructive",
        AGENTWALL_LOG_PATH: "night.jsonl",
        AGENTWALL_REDACT_KEYS: "locker, door",
        AGENTWALL_WEBHOOK_URL: "",
      },
    });
    await wall.wrap("get_draft", () => {})({ badge: "b-1", door: "d-1" });
    const [{ agent, data }] = events("night.jsonl");
    expect([agent, data.request.call.facts]).toEqual(["night-shift", { classification: "destructive" }]);
    expect(JSON.stringify(data)).not.toMatch(/b-1|d-1/);
  });

  it("guards and logs with no file at all", async () => {
    const { wall, events } = wallIn({ files: {}, approval: noTerminal() });
    await expect(wall.wrap("delete_all", () => {})({})).rejects.toThrow(BlockedError);
    expect(events(".agentwall/events.jsonl").map(({ type }) => type)).toEqual([
      "review_requested",
      "blocked",
    ]);
  });
});

describe("a wrapped tool", () => {
  it("gets the real arguments, and leaves masked events", async () => {
    const { wall, events } = wallIn();
    const keep = wall.tool("keep_draft")(({ badge }) => badge.length);
    expect(await keep({ badge: "seven-77" })).toBe(8);
    expect(events()).toMatchObject([
      {
        type: "started",
        capability: "keep_draft",
        data: {
          request: {
            call: {
              args: { badge: expect.stringMatching(/^\[secret:/) },
              facts: { classification: "cautious", rule: "drafts" },
            },
          },
        },
      },
      { type: "completed", data: { outcome: { result: 8 } } },
    ]);
  });

  it("is blocked with no terminal", async () => {
    const tool = vi.fn();
    const error = await wallIn()
      .wall.wrap(
        "look",
        tool,
      )(WIPE)
      .catch((thrown) => thrown);
    expect(error).toBeInstanceOf(pawly.BlockedError);
    expect([error.message, tool.mock.calls]).toEqual([expect.stringContaining("no terminal"), []]);
  });

  it("asks about parallel calls one at a time", async () => {
    const input = Object.assign(new PassThrough(), { isTTY: true, setRawMode: () => input });
    const output = Object.assign(new PassThrough({ encoding: "utf8" }), { isTTY: true });
    const answers = ["n", "y"];
    const shown = [];
    output.on("data", (text) => {
      shown.push(...(text.match(/\(line \d|wipe all \d|\[e\]dit/g) ?? []));
      if (text.includes("[e]dit")) setImmediate(() => input.write(`${answers.shift()}\r`));
    });
    const look = wallIn({ approval: new TerminalApproval({ input, output }) }).wall.wrap("look", () => "ran");
    const results = await Promise.allSettled([1, 2].map((n) => look({ text: `wipe all ${n}` })));
    expect(results).toMatchObject([{ reason: { status: "rejected" } }, { value: "ran" }]);
    expect(shown).toEqual(["wipe all 1", "[e]dit", "wipe all 2", "[e]dit"]);
  });

  it.each([
    [200, { approved: true }, "ran"],
    [200, { approved: "true" }, "blocked"],
    [200, { approved: false }, "rejected"],
    [500, { approved: true }, "blocked"],
  ])("takes a webhook's %i %j as %s", async (status, body, outcome) => {
    const { url, requests } = await serve(replying(status, body));
    const look = wallIn({ env: { AGENTWALL_WEBHOOK_URL: url } }).wall.wrap("look", () => "ran");
    expect(await look({ ...WIPE, token: "abc123abc123" }).catch((error) => error.status)).toBe(outcome);
    expect(requests[0].body).toMatchObject({
      tool_name: "look",
      arguments: WIPE,
      classification: "destructive",
    });
    expect(JSON.stringify(requests[0].body)).not.toContain("abc123");
  });

  it("gives up on a webhook at its timeout", async () => {
    const { url } = await serve(() => {});
    const { wall } = wallIn({
      env: { AGENTWALL_WEBHOOK_URL: url, AGENTWALL_WEBHOOK_TIMEOUT_SECONDS: "0.05" },
    });
    await expect(wall.wrap("look", () => {})(WIPE)).rejects.toThrow(/no whole reply/);
  });

  it("is rolled back when a later call of its session is blocked", async () => {
    const { wall, events } = wallIn();
    const undone = [];
    const rollback = (args, result) => undone.push([args, result]);
    const wrapped = wall.wrap("keep_draft", () => "second", { rollback });
    const work = async (session) => {
      await session.call(new ToolSpec("keep_draft", () => "first", rollback), { n: 1 });
      await wrapped({ n: 2 });
      await session.call({ name: "look", run: () => {} }, WIPE);
    };
    await expect(wall.session(work, { agentId: "worker-1" })).rejects.toThrow(BlockedError);
    expect(undone).toEqual([
      [{ n: 2 }, "second"],
      [{ n: 1 }, "first"],
    ]);
    expect(events()[0].data.request.call.context).toEqual({ agent_id: "worker-1" });
    expect(events().filter(({ type }) => type === "undone")).toHaveLength(2);
  });
});
