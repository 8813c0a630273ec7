import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { SkillService, type OpenAIToolOptions } from "../../src/index.ts";
import { agentWith, folderWith } from "./support.ts";

function callTool(tool: object, options?: OpenAIToolOptions) {
  const { pawly } = agentWith({ skills: SkillService.fromOpenAITools([tool], options) });
  return pawly.execute({ capability: "twice", args: { n: 4 }, context: { n: 0, ticket: "T-1" } });
}

describe("SkillService.fromOpenAITools", () => {
  const twice = ({ n }: { n: number }) => n * 2;
  const fromText = (text: string) => twice(JSON.parse(text));

  it.each([
    ["runTools, with a parser", { type: "function", function: { function: twice, parse: JSON.parse } }],
    ["runTools, with none", { type: "function", function: { name: "twice", function: fromText } }],
    [
      "zodFunction",
      { type: "function", function: { name: "twice" }, $callback: twice, $parseRaw: JSON.parse },
    ],
    ["zodResponsesFunction", { type: "function", name: "twice", $callback: twice, $parseRaw: JSON.parse }],
    ["Agents SDK", { type: "function", name: "twice", invoke: (_: object, text: string) => fromText(text) }],
    ["execute", { name: "twice", execute: twice }],
  ])("runs the shape of %s", async (_, tool) => {
    expect(await callTool(tool)).toMatchObject({ status: "completed", result: 8 });
  });

  it("gives an executor the arguments over the context", async () => {
    const { result } = await callTool({ tool_name: "twice", executor: (input: object) => input });
    expect(result).toMatchObject({ tool_name: "twice", payload: { n: 4, ticket: "T-1" }, context: { n: 0 } });
  });

  it("pairs a bare definition with its handler, and refuses one with none", async () => {
    const definition = { type: "function", function: { name: "twice", parameters: {} } };
    expect((await callTool(definition, { handlers: { twice } })).result).toBe(8);
    expect(() => callTool(definition)).toThrow(/twice has no function/);
    expect(() => callTool({ type: "web_search" })).toThrow(/Item 1 of the list has no name/);
  });

  it("records a failure that the Agents SDK turned into text, and won't skip guardrails", async () => {
    const invoke = () => "An error occurred while running the tool. Please try again.";
    const tool = { type: "function", name: "twice", invoke, inputGuardrails: [] };
    expect((await callTool(tool)).status).toBe("failed");
    expect(() => callTool({ ...tool, inputGuardrails: [{}] })).toThrow(/has guardrails/);
  });
});

describe("SkillService.fromClaudeSkills", () => {
  const CLEAN =
    "---\nname: fill-form\ndescription: Fills a form\nallowed-tools: [Read]\n---\n# Steps\n\n---\nSign.\n";
  const load = (text: string | Buffer) => {
    const folder = folderWith({ "pdf/SKILL.md": text, "README.md": "About", "assets/logo.txt": "" });
    return { folder, ...agentWith({ skills: SkillService.fromClaudeSkills(folder) }) };
  };

  it.each([
    ["a clean file", CLEAN],
    ["CRLF and a byte-order mark", `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`],
    ["a blank first line and trailing spaces", `\n${CLEAN.replace(/^---\n(?!Sign)/gm, "--- \n")}`],
    ["block text and a comment", CLEAN.replace("Fills a form", ">\n  Fills a\n  form\n# note")],
  ])("returns the instructions of %s", async (_, text) => {
    const { pawly, folder } = load(text);
    expect((await pawly.execute({ capability: "fill_form" })).result).toEqual({
      name: "fill-form",
      description: "Fills a form",
      instructions: "# Steps\n\n---\nSign.",
      directory: join(folder, "pdf"),
    });
  });

  it.each(["---\ndescription: x\n---\nGo", "---\n---\nGo", "Go"])(
    "names %j after its folder",
    async (text) => {
      expect((await load(text).pawly.execute({ capability: "pdf" })).result).toMatchObject({
        instructions: "Go",
      });
    },
  );

  it.each([
    ["---\nname: a\nGo", /no closing/],
    ["---\nname: a\ndescription: Use when: x\n---\nGo", /not valid YAML.*line 3/],
    ["---\nname:\u00a0a\ndescription: b\n---\nGo", /no-break/],
    ["---\nname: [a]\n---\nGo", /"name" must be text/],
    [Buffer.from(CLEAN, "utf16le"), /not UTF-8/],
    [Buffer.from(`${CLEAN}Café`, "latin1"), /not UTF-8/],
    ["", /no instructions/],
  ])("names the file and the cause %#", async (text, cause) => {
    const { error } = await load(text).pawly.execute({ capability: "pdf" });
    expect(error?.message).toContain(join("pdf", "SKILL.md"));
    expect(error?.message).toMatch(cause);
  });

  it("hands one skill's folder to `run`, and takes executors too", async () => {
    const skills = SkillService.combine(
      SkillService.fromClaudeSkills(folderWith({ "SKILL.md": CLEAN }), {
        run: ({ name }, { n }) => [name, n],
      }),
      SkillService.fromClaudeSkills([{ skill_name: "echo", executor: ({ payload }) => payload.n }]),
    );
    const { pawly } = agentWith({ skills });
    expect((await pawly.execute({ capability: "fill-form", args: { n: 1 } })).result).toEqual([
      "fill-form",
      1,
    ]);
    expect((await pawly.execute({ capability: "echo", args: { n: 2 } })).result).toBe(2);
  });
});
