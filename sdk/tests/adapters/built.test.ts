import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { node, SDK } from "../cli/support.ts";
import { folderWith } from "../skills/support.ts";

const MODULES = join(SDK, "../node_modules");
const manual = readFileSync(join(SDK, "../docs/frameworks.md"), "utf8");

const SHARED = `
import { z } from "zod";
declare const pawly: import("pawly").Pawly, prompt: string, chatId: string, token: string, draft: string;
const schema = z.object({ amount: z.number() });
const refund = ({ amount }: { amount: number }) => ({ cents: amount * 100 });
type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
`;
const LANGCHAIN = `import { tool } from "@langchain/core/tools";
  const one = tool(refund, { name: "refund", schema }), tools = [one], model = "any";
  const kept = guardTools(pawly, [one]);
  true satisfies Same<typeof kept, [typeof one]>;`;

/** For each snippet of the manual, by the subpath that it imports: what it takes as given, and what must hold. */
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

function projectWith(files) {
  const folder = folderWith({ "package.json": '{"type":"module"}', ...files });
  symlinkSync(MODULES, join(folder, "node_modules"), "junction");
  return folder;
}

it("compiles the manual's snippets against the built SDK, and keeps each tool's type", () => {
  const snippets = [...manual.matchAll(/```ts\n(.*?from "pawly\/([\w-]+)".*?)```/gs)];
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
      for (const subpath of ${JSON.stringify(Object.keys(AROUND))}) await import("pawly/" + subpath);
      const { guardTools } = await import("pawly/ai");
      const { erase } = guardTools(new Pawly(parsePawprint("id: a\\ndefault: never")), { erase: { execute() {} } });
      await erase.execute({}, {}).catch((error) => console.log(error instanceof BlockedError));`,
  });
  expect(node(folder, "main.js")).toMatchObject({ status: 0, stdout: "true\n" });
});
