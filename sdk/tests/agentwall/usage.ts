// Only compiled, by types.test.ts.
import type Anthropic from "@anthropic-ai/sdk";
import { tool } from "@langchain/core/tools";
import type OpenAI from "openai";
import {
  Agentwall,
  executeAnthropicToolUse,
  executeOpenAIToolCall,
  ToolSpec,
  wrapLangChainTool,
} from "pawly/agentwall";
import { z } from "zod";

declare const chat: OpenAI.ChatCompletionMessageToolCall;
declare const item: OpenAI.Responses.ResponseFunctionToolCall | OpenAI.Responses.ResponseCustomToolCall;
declare const block: Anthropic.ToolUseBlock | Anthropic.Beta.BetaToolUseBlock;

const wall = new Agentwall();
export const text: string = await wall.wrap("bash", async ({ command }) => String(command))({
  command: "ls",
});

const save = new ToolSpec(
  "save",
  ({ path }: { path: string }) => path.length,
  (_args, size) => size.toFixed(),
);
export const size: number = await wall.session((session) => session.call(save, { path: "a" }));
// @ts-expect-error The tool's own types hold.
await wall.call(save, { path: 1 });

const tools = { save, count: ({ items }: { items: string[] }) => items.length };
await executeOpenAIToolCall(chat, tools, wall);
await executeOpenAIToolCall(item, tools, wall);
await executeAnthropicToolUse(block, tools, wall);

const original = tool(({ city }) => city, { name: "echo", schema: z.object({ city: z.string() }) });
export const guarded: typeof original = wrapLangChainTool(original, wall);

export class Shell {
  @wall.tool("bash")
  async run(command: string): Promise<string> {
    return command;
  }
}
