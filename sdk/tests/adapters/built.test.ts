import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { node, SDK } from "../cli/support.ts";
import { folderWith } from "../skills/support.ts";

const MODULES = join(SDK, "../node_modules");
const manual = readFileSync(join(SDK, "../docs/frameworks.md"), "utf8");

const SHARED = `
import { z } from "zod";
declare const pawly: import("pawly").Pawly, prompt: string, chatId: string, messageId: string, token: string, draft: string;
const schema = z.object({ amount: z.number() });
const refund = ({ amount }: { amount: number }) => ({ cents: amount * 100 });
type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
`;
const LANGCHAIN = `import { tool } from "@langchain/core/tools";
  const one = tool(refund, { name: "refund", schema }), tools = [one], model = "any";
  const kept = guardTools(pawly, [one]);
  true satisfies Same<typeof kept, [typeof one]>;`;

/** For each snippet of the manual, by the subpath or library that it imports first: what it takes as given, and what must hold. */
const AROUND = {
  ai: `import { tool } from "ai";
    const tools = { refund: tool({ inputSchema: schema, execute: refund }) }, model = "any";
    const kept = guardTools(pawly, tools, ({ toolCallId }) => ({ runId: toolCallId }));
    true satisfies Same<typeof kept, typeof tools>;
    // @ts-expect-error No such option.
    guardTools(pawly, tools, { run_id: "" });`,
  "openai-agents": `import { tool } from "@openai/agents";
    const one = tool({ name: "refund", description: "", parameters: schema, execute: refund }), tools = [one];
    const kept = guardTools(pawly, [one]);
    true satisfies Same<typeof kept, [typeof one]>;`,
  langchain: LANGCHAIN,
  deepagents: `declare const researcher: import("deepagents").SubAgent, model: string;
    declare const tools: import("@langchain/core/tools").StructuredTool[];`,
  langgraph: `${LANGCHAIN}
    import { Annotation, MemorySaver, MessagesAnnotation, StateGraph } from "@langchain/langgraph";
    const State = Annotation.Root({ ...MessagesAnnotation.spec, draft: Annotation<string> });
    declare const builder: ReturnType<typeof build>, checkpointer: MemorySaver;
    function build() { return new StateGraph(State); }
    function publish(state: typeof State.State) { return { draft: state.draft }; }
    // @ts-expect-error No such field.
    guardTransition(pawly, publish, { capability: "publish", fields: ["drift"] });`,
  "claude-agent": "",
  loop: "const tools = { refund };",
  worker: "const tools = { refund };",
};

const SUBPATHS = Object.keys(AROUND).filter((name) => name !== "deepagents");

function projectWith(files) {
  const folder = folderWith({ "package.json": '{"type":"module"}', ...files });
  symlinkSync(MODULES, join(folder, "node_modules"), "junction");
  return folder;
}

it("compiles the manual's snippets against the built SDK, and keeps each tool's type", () => {
  const snippets = [...manual.matchAll(/```ts\n(.*?from "(?:pawly\/|(?=deepagents))([\w-]+)".*?)```/gs)];
  expect(snippets.map(([, , subpath]) => subpath)).toEqual(Object.keys(AROUND));
  const compilerOptions = {
    module: "nodenext",
    strict: true,
    skipLibCheck: true,
    noEmit: true,
    types: ["node"],
  };
  const folder = projectWith({
    "tsconfig.json": JSON.stringify({ compilerOptions }),
    ...Object.fromEntries(
      snippets.map(([, code, subpath]) => [`${subpath}.ts`, `${SHARED}${AROUND[subpath]}\n${code}`]),
    ),
  });
  expect(node(folder, join(MODULES, "typescript/bin/tsc"))).toMatchObject({ status: 0, stdout: "" });
}, 120_000);

it("has a subpath for each adapter, which shares its classes with `pawly`", () => {
  const folder = projectWith({
    "main.js": `import { BlockedError, parsePawprint, Pawly } from "pawly";
      for (const subpath of ${JSON.stringify(SUBPATHS)}) await import("pawly/" + subpath);
      const { guardTools } = await import("pawly/ai");
      const { erase } = guardTools(new Pawly(parsePawprint("id: a\\ndefault: never")), { erase: { execute() {} } });
      await erase.execute({}, {}).catch((error) => console.log(error instanceof BlockedError));`,
  });
  expect(node(folder, "main.js")).toMatchObject({ status: 0, stdout: "true\n" });
});

/** A project with a copy of the built SDK, which finds only these packages. */
function installedBeside(packages, files) {
  const folder = folderWith({ "package.json": '{"type":"module"}', ...files });
  for (const name of ["dist", "package.json"])
    cpSync(join(SDK, name), join(folder, "node_modules/pawly", name), { recursive: true });
  for (const [name, source] of Object.entries({ re2js: "re2js", zod: "zod", ...packages }))
    symlinkSync(join(MODULES, source), join(folder, "node_modules", name), "junction");
  return folder;
}

it("compiles and runs with `ai` 7 alone", () => {
  const folder = installedBeside(
    { ai: "ai7", "@types": "@types" },
    {
      "main.ts": `import { generateText, tool } from "ai";
        import { MockLanguageModelV4 } from "ai/test";
        import { parsePawprint, Pawly } from "pawly";
        import { guardTools } from "pawly/ai";
        import { z } from "zod";
        const pawly = new Pawly(parsePawprint("{ id: a, default: never, boundaries: { auto: [{ capability: pay, when: args.amount < 99 }] } }"));
        const pay = tool({ inputSchema: z.object({ amount: z.number() }), execute: ({ amount }) => console.log(amount) });
        const content = [{ type: "tool-call", toolName: "pay", toolCallId: "call_0", input: '{"amount":900}' }];
        const reply = { content, finishReason: { unified: "tool-calls" }, usage: { inputTokens: {}, outputTokens: {} }, warnings: [] };
        await generateText({
          model: new MockLanguageModelV4({ doGenerate: reply as never }),
          prompt: "Pay",
          // @ts-expect-error No such field.
          tools: guardTools(pawly, { pay }, ({ toolCallId, missing }) => ({ runId: toolCallId })),
          experimental_refineToolInput: { pay: (input) => Object.assign(input, { amount: input.amount / 18 }) },
        });`,
    },
  );
  const flags = ["--module", "nodenext", "--strict", "--skipLibCheck", "--types", "node"];
  expect(node(folder, join(MODULES, "typescript/bin/tsc"), ...flags, "main.ts")).toMatchObject({
    stdout: "",
  });
  expect(node(folder, "main.js")).toMatchObject({ status: 0, stdout: "50\n" });
}, 120_000);

it("installs beside any version of a framework, and names one that is too old to guard", () => {
  const { peerDependencies } = JSON.parse(readFileSync(join(SDK, "package.json"), "utf8"));
  expect(new Set(Object.values(peerDependencies))).toEqual(new Set(["*"]));
  const folder = installedBeside(
    {},
    {
      "node_modules/ai/package.json": '{"name":"ai","version":"5.0.304","main":"index.js"}',
      "node_modules/ai/index.js": "",
      "main.js": 'import { guardTools } from "pawly/ai"; guardTools(undefined, {});',
    },
  );
  expect(node(folder, "main.js").stderr).toContain("needs ai 6 or later, but 5.0.304 is installed");
});
