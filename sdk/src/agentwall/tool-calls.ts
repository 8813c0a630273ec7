import { keyOfCall } from "../adapters/call-key.ts";
import { canonicalJson, isJsonObject, parseJsonObject } from "../core/json.ts";
import type { Fields } from "../runtime/skills/skill.ts";
import { BlockedError } from "../runtime/wrap.ts";
import type { Agentwall, ToolSpec, WallCallOptions } from "./agentwall.ts";

type Tool = ((args: Fields) => unknown) | ToolSpec<Fields, Fields>;
export type ToolsByName = Readonly<Record<string, Tool>> | ReadonlyMap<string, Tool>;

/** A tool call of the Chat Completions API, or an output item of the Responses API. */
export type OpenAIToolCall =
  | { id: string; function: { name: string; arguments: string } }
  | { id: string; custom: { name: string; input: string } }
  | { call_id: string; name: string; arguments: string }
  | { call_id: string; name: string; input: string };

export interface AnthropicToolUse {
  id: string;
  name: string;
  input: unknown;
}

type Options = Omit<WallCallOptions, "rollback">;

/** Resolves to what the tool returned, or throws a BlockedError. A custom tool's text arrives as `{ input }`. */
export async function executeOpenAIToolCall(
  toolCall: OpenAIToolCall,
  tools: ToolsByName,
  wall: Agentwall,
  options?: Options,
): Promise<unknown> {
  const call = "function" in toolCall ? toolCall.function : "custom" in toolCall ? toolCall.custom : toolCall;
  const id = "call_id" in toolCall ? toolCall.call_id : toolCall.id;
  const input = "arguments" in call ? parseJsonObject(call.arguments.trim() || "{}") : { input: call.input };
  return executeAnthropicToolUse({ id, name: call.name, input }, tools, wall, options);
}

/** Resolves to what the tool returned, or throws a BlockedError. */
export async function executeAnthropicToolUse(
  { id, name, input }: AnthropicToolUse,
  tools: ToolsByName,
  wall: Agentwall,
  options: Options = {},
): Promise<unknown> {
  const tool = (tools instanceof Map ? tools : new Map(Object.entries(tools))).get(name) as Tool | undefined;
  if (!tool) throw new Error(`There is no tool named ${JSON.stringify(name)}.`);
  if (!isJsonObject(input)) throw new Error(`The arguments for ${name} must be a JSON object.`);
  const own =
    id && !options.idempotencyKey ? keyOfCall(id, name, canonicalJson([name, input]), options) : undefined;
  const spec = typeof tool === "function" ? { name, run: tool } : tool;
  return wall.call(spec, input, { idempotencyKey: own?.key, ...options }).catch((error: unknown) => {
    if (error instanceof BlockedError) own?.note(error);
    throw error;
  });
}
