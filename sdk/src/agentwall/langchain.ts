import { isLoose } from "../runtime/skills/shapes.ts";
import type { Fields } from "../runtime/skills/skill.ts";
import type { Agentwall, WallCallOptions } from "./agentwall.ts";

/** What is used of a `StructuredTool`, whose `invoke`, `batch` and `stream` all end in `call`. */
export interface LangChainTool {
  name: string;
  call(input: Fields, config?: Fields): Promise<unknown>;
}

/** The same tool, guarded: it throws a BlockedError if the call doesn't run. The original stays as it was. */
export function wrapLangChainTool<Tool extends LangChainTool>(
  tool: Tool,
  wall: Agentwall,
  { rollback, ...options }: WallCallOptions = {},
): Tool {
  if (typeof tool?.call !== "function" || typeof tool === "function")
    throw new TypeError("wrapLangChainTool takes a tool of @langchain/core.");

  async function call(given: unknown, config?: object): Promise<unknown> {
    if (isLoose(given) && given.type === "tool_call") return call(given.args, { ...config, toolCall: given });
    let ran: { output: unknown } | undefined;
    const run = async (args: object): Promise<unknown> => {
      const { output } = (ran = { output: await tool.call(args, config) });
      return isToolMessage(output) ? output.content : output;
    };
    const args = isLoose(given) ? given : { input: given };
    const content = await wall.call({ name: tool.name, run, rollback }, args, options);
    // The content may have had a secret masked.
    if (ran) return isToolMessage(ran.output) ? Object.assign(ran.output, { content }) : content;
    // An identical call ran in its place, and the model still needs a message under this call's id.
    const standIn = Object.assign(Object.create(tool), { responseFormat: "content", _call: () => content });
    return standIn.call(args, config);
  }
  return Object.assign(Object.create(tool), { call });
}

function isToolMessage(output: unknown): output is { content: unknown } {
  return isLoose(output) && output.lc_direct_tool_output === true && "tool_call_id" in output;
}
