import type { StructuredToolInterface } from "@langchain/core/tools";
import type { Fields } from "../runtime/skills/skill.ts";
import type { Agentwall, WallCallOptions } from "./agentwall.ts";

/** A tool of `@langchain/core`. It is described here so that these types need no LangChain. */
export interface LangChainTool {
  name: string;
  invoke(input: Fields, config?: Fields): Promise<unknown>;
}

/** The same tool, guarded as by `pawly/langchain`. The original stays as it was. */
export function wrapLangChainTool<Tool extends LangChainTool>(
  tool: Tool,
  wall: Agentwall,
  given: Omit<WallCallOptions, "idempotencyKey"> = {},
): Tool {
  if (typeof tool?.invoke !== "function")
    throw new TypeError("wrapLangChainTool takes a tool of @langchain/core.");
  const { pawly, options } = wall.guardOf(tool.name, given);
  const invoke = async (input: unknown, config?: object): Promise<unknown> => {
    // Loaded on first use, since most users of this module have no LangChain.
    const { guardTools } = await import("../adapters/langchain.ts");
    const [guarded] = guardTools(pawly, [tool as unknown as StructuredToolInterface], options);
    return guarded.invoke(input, config);
  };
  return Object.assign(Object.create(tool), { invoke, call: invoke });
}
