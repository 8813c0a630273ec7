import { EventEmitter, on } from "node:events";
import { isDeepStrictEqual } from "node:util";
import { asSchema, jsonSchema } from "ai";
import type { ModelMessage, Tool, ToolExecutionOptions, ToolSet } from "ai";
import { isJsonObject } from "../core/json.ts";
import type { Pawly } from "../runtime/pawly.ts";
import { BlockedError } from "../runtime/wrap.ts";
import { isUnique } from "./call-key.ts";
import { optionsFor, refuseUnguardable, type GuardOptions } from "./options.ts";
import { passToolCall, type ToolOutcome } from "./tool-call.ts";

type ModelOutput = Awaited<ReturnType<NonNullable<Tool["toModelOutput"]>>>;
type Options = GuardOptions<ToolExecutionOptions>;

/** The SDK hands each call's parsed input from step to step, so it is the key to what else is known of the call. */
const writtenForms = new WeakMap<object, unknown>();
const notices = new WeakMap<object, string>();

/** The same tools of the Vercel AI SDK, guarded. A call that doesn't run is a tool error: a `BlockedError`. */
export function guardTools<Tools extends ToolSet>(pawly: Pawly, tools: Tools, options: Options = {}): Tools {
  const guarded = Object.entries(tools).map(([name, tool]) => [
    name,
    guard(pawly, name, tool as Tool, options),
  ]);
  return Object.fromEntries(guarded) as Tools;
}

function guard(pawly: Pawly, name: string, tool: Tool, options: Options): Tool {
  const execute = tool.execute ?? refuseUnguardable(name, "it has no `execute`, so something else runs it");
  const schema = asSchema(tool.inputSchema);
  const validate: NonNullable<typeof schema.validate> = async (value) => {
    const parsed = (await schema.validate?.(value)) ?? { success: true, value };
    if (parsed.success && isJsonObject(parsed.value)) writtenForms.set(parsed.value, value);
    return parsed;
  };
  const parse = async (value: unknown): Promise<unknown> => {
    const parsed = await validate(value);
    if (!parsed.success) throw parsed.error;
    return parsed.value;
  };

  const call = async (
    input: unknown,
    execution: ToolExecutionOptions,
    onChunk?: (chunk: unknown) => void,
  ): Promise<unknown> => {
    const { toolCallId, messages = [], abortSignal } = execution;
    const written = writtenForms.get(input as object) ?? writtenInHistory(messages, toolCallId);
    const args = written ?? input;
    const given = await optionsFor(options, execution, { name, args });
    const named = isJsonObject(args);
    let parses = written !== undefined && named;
    const outcome = await passToolCall(
      pawly,
      {
        name,
        args: named ? args : { input: args },
        callId: toolCallId && placeOf(toolCallId, name, messages),
        turn: messages.findLast(({ role }) => role === "user"),
        signal: abortSignal,
        check: async (edited) => {
          if (!isJsonObject(input)) throw new Error("its input is not an object of named fields.");
          // Without the written form, the reviewer saw transformed values, which must not be transformed again.
          if (!isDeepStrictEqual(await parse(edited), edited) && written === undefined)
            throw new Error("it would transform the edited values a second time.");
          parses = true;
        },
        run: async (approved, { signal }) => {
          const output: unknown = await execute.call(tool, parses ? await parse(approved) : input, {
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
  return {
    ...tool,
    inputSchema: jsonSchema(() => schema.jsonSchema, { validate }),
    execute: (input: unknown, execution: ToolExecutionOptions) =>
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

/** After the SDK's own approval step, the input comes from the history, which keeps its written form too. */
function writtenInHistory(messages: ModelMessage[], id: string): unknown {
  const request = partsOf(messages).findLast((part) => "toolCallId" in part && part.toolCallId === id);
  return request && "inputSchemaInput" in request ? request.inputSchemaInput : undefined;
}

/** Some providers use an id again in each step. The SDK's own approval, which a client can send twice, has a random one. */
function placeOf(id: string, name: string, messages: ModelMessage[]): string {
  const parts = partsOf(messages).filter((part) => "toolCallId" in part && part.toolCallId === id);
  const last = parts.at(-1);
  if (last?.type === "tool-approval-request" && !isUnique(id, name))
    return JSON.stringify([id, last.approvalId]);
  return JSON.stringify([id, parts.filter(({ type }) => type === "tool-result").length]);
}

function partsOf(messages: ModelMessage[]): Exclude<ModelMessage["content"], string>[number][] {
  return messages.flatMap<Exclude<ModelMessage["content"], string>[number]>(({ content }) =>
    typeof content === "string" ? [{ type: "text", text: content }] : content,
  );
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
