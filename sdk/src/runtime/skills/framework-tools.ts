import type { Skill } from "../../core/gate/services.ts";
import { inputCheckOf } from "./input-check.ts";
import { describedOf, jsonSchemaOf } from "./listing.ts";
import { isLoose, methodOf, nameOf, requireName, type Loose } from "./shapes.ts";
import { SkillRegistry } from "./skill-registry.ts";
import type { Fields, SkillFunction } from "./skill.ts";

/** What an `executor` is called with. */
export interface ExecutorInput {
  tool_name: string;
  skill_name: string;
  /** The call's arguments, laid over its context. */
  payload: Fields;
  context: Fields;
}

/** A tool in one of the shapes that docs/skills.md lists. */
export type FrameworkTool =
  | { tool_name?: string; skill_name?: string; name?: string; executor: (input: ExecutorInput) => unknown }
  | object;

export interface OpenAIToolOptions {
  /** The functions, by name, of the tools that are only definitions. */
  handlers?: Record<string, SkillFunction>;
}

/** How the Agents SDK begins the text that it returns in place of a tool's error. */
const SWALLOWED_ERROR = "An error occurred while running the tool.";

export class SwallowedError extends Error {}

/** Or a tool of the Agents SDK that failed would be recorded as completed. */
export function throwIfSwallowed(name: string, output: unknown): void {
  if (typeof output === "string" && output.startsWith(SWALLOWED_ERROR))
    throw new SwallowedError(
      `The tool ${name} failed. Give it \`errorFunction: null\` to see its own error.`,
    );
}

/** Throws a TypeError for a tool that could not be run. */
export function registerTools(
  tools: readonly FrameworkTool[],
  handlers: OpenAIToolOptions["handlers"] = {},
): SkillRegistry {
  if (!Array.isArray(tools)) throw new TypeError("Pass the tools as a list.");
  const registry = new SkillRegistry();
  tools.forEach((tool: unknown, index) => {
    if (!isLoose(tool)) throw new TypeError(`Item ${index + 1} of the list is not a tool object.`);
    const inner = isLoose(tool.function) ? tool.function : tool;
    const name = nameOf(inner) || requireName(inner.function, index);
    const run = Object.hasOwn(handlers, name) ? handlers[name] : functionOf(name, tool, inner);
    if (!run)
      throw new TypeError(`The tool ${name} has no function that Pawly can run. Pass one in \`handlers\`.`);
    const described = describedOf(inner);
    const takesPayload = !Object.hasOwn(handlers, name) && methodOf(tool, "executor") !== undefined;
    registry.add(name, {
      run,
      ...described,
      checkInput: takesPayload && described.input ? payloadCheckOf(described.input) : undefined,
      facts: methodOf(tool, "facts"),
      undo: methodOf(tool, "undo"),
    });
  });
  return registry;
}

/** An executor's payload holds the context too, so a field of the schema may come from there. */
function payloadCheckOf(input: object): Skill["checkInput"] {
  const check = inputCheckOf(input);
  const fields = Object.keys(jsonSchemaOf(input)?.properties ?? (input as Loose).shape ?? {});
  return (args, context) =>
    check({
      ...Object.fromEntries(Object.entries(context).filter(([field]) => fields.includes(field))),
      ...args,
    });
}

function functionOf(name: string, tool: Loose, inner: Loose): SkillFunction | undefined {
  const executor = methodOf(tool, "executor");
  if (executor) {
    return (args, context) =>
      executor({ tool_name: name, skill_name: name, payload: { ...context, ...args }, context });
  }
  const invoke = methodOf(tool, "invoke");
  if (invoke && tool.type === "function") return agentsTool(name, tool, invoke);

  const parse = methodOf(tool, "$parseRaw") ?? methodOf(inner, "parse");
  const runnable = methodOf(tool, "$callback") ?? methodOf(inner, "function");
  if (runnable) {
    // As in `runTools`, a function with no parser takes the JSON text.
    return async (args) => runnable(parse ? await parse(JSON.stringify(args)) : JSON.stringify(args));
  }
  return methodOf(tool, "execute", "run", "handler");
}

function agentsTool(name: string, tool: Loose, invoke: (...parameters: unknown[]) => unknown): SkillFunction {
  if ([tool.inputGuardrails, tool.outputGuardrails].some((list) => Array.isArray(list) && list.length > 0)) {
    throw new TypeError(
      `The tool ${name} has guardrails, which only an Agents SDK run applies. They would be skipped.`,
    );
  }
  return async (args, context, { actionId, signal }) => {
    const input = JSON.stringify(args);
    const toolCall = { type: "function_call", callId: actionId, name, arguments: input };
    const output = await invoke({ context }, input, { toolCall, signal });
    throwIfSwallowed(name, output);
    return output;
  };
}
