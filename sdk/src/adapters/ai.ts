import { EventEmitter, on } from "node:events";
import type { Tool, ToolSet } from "ai";
import installed from "ai/package.json" with { type: "json" };
import { isJsonObject } from "../core/json.ts";
import type { Pawly } from "../runtime/pawly.ts";
import { BlockedError } from "../runtime/wrap.ts";
import { placeOf, turnOf, writtenInHistory } from "./ai-history.ts";
import { inputReader } from "./ai-input.ts";
import { optionsFor, refuseUnguardable, type GuardOptions } from "./options.ts";
import { requireVersion } from "./require-version.ts";
import { passToolCall, type ToolOutcome } from "./tool-call.ts";

type ModelOutput = Awaited<ReturnType<NonNullable<Tool["toModelOutput"]>>>;
/** `ToolExecutionOptions`, which takes a type parameter in `ai` 7 and none in 6. */
type Execution = Parameters<NonNullable<Tool["execute"]>>[1];
type Options = GuardOptions<Execution>;

/** In `ai` 7, a tool that calls other tools, as in code mode. The SDK runs the tool that `bind` returns. */
interface Caller {
  experimental_toolCaller?: { bind?: (tools: ToolSet) => Tool };
}

/** By the call's parsed input, which the SDK hands from step to step. */
const notices = new WeakMap<object, string>();

/** The same tools of the Vercel AI SDK, guarded. A call that doesn't run is a tool error: a `BlockedError`. */
export function guardTools<Tools extends ToolSet>(pawly: Pawly, tools: Tools, options: Options = {}): Tools {
  requireVersion(installed, "6");
  const guarded = Object.entries(tools).map(([name, tool]) => [
    name,
    guard(pawly, name, tool as Tool, options),
  ]);
  return Object.fromEntries(guarded) as Tools;
}

function guard(pawly: Pawly, name: string, tool: Tool & Caller, options: Options): Tool {
  const execute = tool.execute ?? refuseUnguardable(name, "it has no `execute`, so something else runs it");
  const { schema, read } = inputReader(tool.inputSchema);

  const call = async (
    input: unknown,
    execution: Execution,
    onChunk?: (chunk: unknown) => void,
  ): Promise<unknown> => {
    const { toolCallId, messages = [], abortSignal } = execution;
    const { args, edit } = await read(input, writtenInHistory(messages, toolCallId));
    const given = await optionsFor(options, execution, { name, args });
    let approvedInput = input;
    const outcome = await passToolCall(
      pawly,
      {
        name,
        args: isJsonObject(args) ? args : { input: args },
        callId: toolCallId && placeOf(toolCallId, name, messages),
        turn: turnOf({ toolCallId, toolName: name }, messages, given.runId),
        signal: abortSignal,
        check: async (edited) => void (approvedInput = await edit(edited)),
        run: async (_approved, { signal }) => {
          const output: unknown = await execute.call(tool, approvedInput, {
            ...execution,
            abortSignal: abortSignal ? AbortSignal.any([abortSignal, signal]) : signal,
          });
          return lastOf(output, onChunk);
        },
      },
      given,
    );
    if (outcome.notice && isJsonObject(input)) notices.set(input, outcome.notice);
    return resultOf(outcome);
  };

  const streams = Object.prototype.toString.call(execute) === "[object AsyncGeneratorFunction]";
  const caller = tool.experimental_toolCaller;
  const bind = caller?.bind?.bind(caller);
  return {
    ...tool,
    ...(bind && {
      experimental_toolCaller: {
        ...caller,
        bind: (tools: ToolSet) => guard(pawly, name, bind(tools), options),
      },
    }),
    inputSchema: schema,
    execute: (input: unknown, execution: Execution) =>
      streams ? stream(pawly, (onChunk) => call(input, execution, onChunk)) : call(input, execution),
    toModelOutput: async (done: { toolCallId: string; input: object; output: unknown }) => {
      const notice = notices.get(done.input);
      if (notice && done.output === undefined) return { type: "text", value: notice };
      const output = (await tool.toModelOutput?.(done)) ?? plainOutput(done.output);
      return notice ? withNotice(output, notice) : output;
    },
  } as Tool;
}

function resultOf(outcome: ToolOutcome): unknown {
  const { status, result, failure, notice, actionReceipt } = outcome;
  if (status === "completed") return result;
  if (status !== "failed") throw new BlockedError(outcome, notice);
  throw failure && !actionReceipt.review?.edits
    ? failure.thrown
    : new Error(notice, { cause: failure?.thrown });
}

/** A streaming tool has ended only when its stream has, and its last value is its result. */
async function lastOf(output: unknown, onChunk?: (chunk: unknown) => void): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(output))) return output;
  let last: unknown;
  for await (last of output as AsyncIterable<unknown>) onChunk?.(last);
  return last;
}

async function* stream(
  pawly: Pawly,
  call: (onChunk: (chunk: unknown) => void) => Promise<unknown>,
): AsyncGenerator<unknown> {
  const channel = new EventEmitter();
  const chunks = on(channel, "chunk", { close: ["end"] });
  const ended = call((chunk) => channel.emit("chunk", pawly.maskOutput(chunk)));
  const end = (): boolean => channel.emit("end");
  ended.then(end, end);
  let last: unknown = chunks;
  for await ([last] of chunks) yield last;
  const result = await ended;
  if (result !== last) yield result;
}

function plainOutput(value: unknown): ModelOutput {
  return (
    typeof value === "string" ? { type: "text", value } : { type: "json", value: value ?? null }
  ) as ModelOutput;
}

function withNotice(output: ModelOutput, notice: string): ModelOutput {
  switch (output.type) {
    case "content":
      return { ...output, value: [{ type: "text", text: notice }, ...output.value] };
    case "text":
    case "error-text":
      return { ...output, value: `${notice}\n\n${output.value}` };
    case "json":
    case "error-json":
      return { ...output, value: { notice, result: output.value } };
    default:
      return output;
  }
}
