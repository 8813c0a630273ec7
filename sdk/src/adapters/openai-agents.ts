import * as agents from "@openai/agents-core";
import type { FunctionTool, RunContext, Tool } from "@openai/agents-core";
import { toSmartString } from "@openai/agents-core/utils";
import { OutcomeUnknown } from "../core/gate/outcome-unknown.ts";
import { isJsonObject } from "../core/json.ts";
import { messageOf } from "../core/refusal.ts";
import { lazy } from "../core/text/memo.ts";
import { sha256 } from "../runtime/crypto.ts";
import type { Pawly } from "../runtime/pawly.ts";
import { SwallowedError, throwIfSwallowed } from "../runtime/skills/framework-tools.ts";
import type { Fields } from "../runtime/skills/skill.ts";
import { idOf, isUnique } from "./call-key.ts";
import { optionsFor, refuseUnguardable, type Guarded, type GuardOptions } from "./options.ts";
import { tooOld } from "./require-version.ts";
import { passToolCall, type ToolOutcome } from "./tool-call.ts";

type Options = GuardOptions<RunContext<Fields>>;

/** The same function tools of the OpenAI Agents SDK, guarded. A refusal is the call's result, in words. */
export function guardTools<const Tools extends readonly Tool<Fields>[]>(
  pawly: Pawly,
  tools: Tools,
  options: Options = {},
): Guarded<Tools> {
  return tools.map((tool) =>
    tool.type === "function"
      ? guard(pawly, tool, options)
      : refuseUnguardable(tool.name, `it is a ${tool.type} tool, not a function tool`),
  ) as Guarded<Tools>;
}

function guard(
  pawly: Pawly,
  tool: FunctionTool<Fields, Fields>,
  options: Options,
): FunctionTool<Fields, Fields> {
  const { name } = tool;
  const invoke: typeof tool.invoke = async (runContext, input, details) => {
    const parse = await parserOf(tool);
    let args: object;
    try {
      parse((args = JSON.parse(input) as object));
    } catch (error) {
      return `This call did not run. Its arguments don't fit the tool's schema: ${messageOf(error)}`;
    }
    const id = details?.toolCall?.callId;
    // A numbered id comes again in later steps and messages, which differ in the id of the model's response or,
    // where that is made up, in what the model has read by then.
    const { requests, inputTokens } = runContext.usage;
    const response = details?.toolCall?.id ?? "";
    const place = isUnique(response, name) ? response : `${requests} ${inputTokens}`;
    const step = id && !isUnique(id, name) ? place : "";
    // Short, or it would pass for the random part of an id.
    const resumed = details?.resumeState ? sha256(details.resumeState).slice(0, 15) : "";
    let approvedDetails = details;
    const outcome = await passToolCall(
      pawly,
      {
        name,
        args,
        // An agent that serves as a tool is called again, under the same id, after each of its own interruptions.
        callId: id && `${id} ${step} ${resumed}`,
        turn: turnOf(runContext),
        signal: details?.signal,
        check: (edited) => {
          parse(edited);
          const toolCall = details?.toolCall && { ...details.toolCall, arguments: JSON.stringify(edited) };
          approvedDetails = { ...details, toolCall };
        },
        run: (approved) =>
          run({ tool, runContext, input: JSON.stringify(approved), details: approvedDetails }),
      },
      await optionsFor(options, runContext, { name, args }),
    );
    return outputOf(outcome, tool);
  };

  return {
    ...tool,
    invoke,
    // The tool's time limit starts when it does, and not while a person thinks.
    timeoutMs: undefined,
    needsApproval: async (runContext, args, callId) => {
      const parse = await parserOf(tool);
      let parsed: Fields;
      try {
        parsed = parse(args);
      } catch {
        // `invoke` refuses these arguments.
        return false;
      }
      return tool.needsApproval(runContext, parsed, callId);
    },
  };
}

/** Loaded on first use, because a static import of what an older version lacks fails with no useful message. */
const internals = lazy(() => import("@openai/agents-core/utils/internal").catch(() => undefined));

/**
 * The SDK finds a tool's schema by its `invoke`, so it no longer does this for the guarded tool. Only its
 * `utils/internal` reaches that schema: `tool.parameters` has lost the refinements and transforms.
 */
async function parserOf(tool: FunctionTool<Fields, Fields>): Promise<(args: unknown) => unknown> {
  const prepare = (await internals())?.prepareFunctionToolInput;
  if (!prepare) throw new TypeError(tooOld("@openai/agents", "0.20"));
  return (args) => {
    const parsed = prepare(tool, JSON.stringify(args))?.result ?? { success: true, value: args };
    if (!parsed.success) throw parsed.error;
    return parsed.value;
  };
}

/** Each `run()` has its own usage and its own trace, unless the application shares one. Nested agents share both. */
function turnOf({ usage }: RunContext<Fields>): string {
  return `${idOf(usage)} ${agents.getCurrentTrace()?.traceId}`;
}

async function run(call: Parameters<typeof agents.invokeFunctionTool<Fields, Fields>>[0]): Promise<unknown> {
  const tool = { ...call.tool, timeoutBehavior: "raise_exception" as const };
  const output = await agents.invokeFunctionTool({ ...call, tool }).catch((error: unknown) => {
    if (!(error instanceof agents.ToolTimeoutError)) throw error;
    throw new OutcomeUnknown(`${error.message} Its outcome is unknown, so do not try it again.`, {
      cause: error,
    });
  });
  throwIfSwallowed(tool.name, output);
  return output;
}

/** What would have ended the run without Pawly still does. */
function outputOf(
  { status, result, notice, failure }: ToolOutcome,
  tool: FunctionTool<Fields, Fields>,
): unknown {
  const thrown = failure?.thrown;
  const cause = thrown instanceof Error ? thrown.cause : undefined;
  if (cause instanceof agents.ToolTimeoutError && tool.timeoutBehavior === "raise_exception") throw cause;
  if (status === "failed" && failure && !(thrown instanceof SwallowedError)) throw thrown;
  if (!notice || result === undefined) return notice ?? result;
  const parts: unknown[] = Array.isArray(result) ? result : [result];
  return parts.length > 0 && parts.every(isContent)
    ? [{ type: "text", text: notice }, ...parts]
    : `${notice}\n\n${toSmartString(result)}`;
}

function isContent(part: unknown): boolean {
  if (!isJsonObject(part)) return false;
  return (part.type === "text" || part.type === "image" || part.type === "file") && part.type in part;
}
