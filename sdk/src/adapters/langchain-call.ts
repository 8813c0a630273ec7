import { isDeepStrictEqual } from "node:util";
import { ToolMessage, type ToolCall as ModelCall } from "@langchain/core/messages";
import installed from "@langchain/core/package.json" with { type: "json" };
import { ensureConfig } from "@langchain/core/runnables";
import type { StructuredToolInterface } from "@langchain/core/tools";
import * as jsonSchema from "@langchain/core/utils/json_schema";
import * as schemas from "@langchain/core/utils/types";
import { OutcomeUnknown } from "../core/gate/outcome-unknown.ts";
import { isJsonObject, type JsonObject } from "../core/json.ts";
import { messageOf } from "../core/refusal.ts";
import type { Pawly } from "../runtime/pawly.ts";
import type { Fields } from "../runtime/skills/skill.ts";
import { BlockedError } from "../runtime/wrap.ts";
import { placeOf, taskOf, turnOf, type Runtime } from "./langchain-runtime.ts";
import { guardedCalls, refusingUnguardedTools, type GuardedCall } from "./langchain-subagents.ts";
import { withResult } from "./notice.ts";
import { optionsFor, type Guarded, type GuardOptions } from "./options.ts";
import { requireVersion } from "./require-version.ts";
import type { passToolCall, ToolCall, ToolCallOptions, ToolOutcome } from "./tool-call.ts";

// What `pawly/langchain` and `pawly/langgraph` share. It needs only `@langchain/core`.

export interface Guard {
  pawly: Pawly;
  options: GuardOptions<Runtime>;
  /** Waits in place, or interrupts the graph. */
  pass: typeof passToolCall;
  /** Rebuilds a Command from its record, for a call that is replayed. */
  revive?: (recorded: JsonObject) => unknown;
}

const LEAST_VERSION = "1.1";
const STEPPED_OUT = "It handed control back to its graph before it ended.";

/** The thread is the run, unless the options name another. */
export async function optionsInThread(
  options: GuardOptions<Runtime>,
  runtime: Runtime,
  call: { name: string; args: unknown },
): Promise<ToolCallOptions> {
  const given = await optionsFor(options, runtime, call);
  const thread: unknown = runtime.configurable?.thread_id;
  return { ...given, runId: given.runId ?? (thread === undefined ? undefined : String(thread)) };
}

/**
 * Code that calls `interrupt()` itself is started anew on each resume. Each start is an action of its own, found
 * by passing over those that were interrupted.
 */
export async function passInGraph(
  { pawly, pass }: Guard,
  call: ToolCall,
  options: ToolCallOptions,
): Promise<ToolOutcome> {
  let bubbling: unknown;
  const run: ToolCall["run"] = async (...given) => {
    try {
      return await call.run(...given);
    } catch (thrown) {
      if ((thrown as { is_bubble_up?: boolean } | undefined)?.is_bubble_up) bubbling = thrown;
      if (bubbling) throw new Error(STEPPED_OUT, { cause: thrown });
      // LangChain stops waiting for a tool on an abort, but can't stop the tool.
      if (call.signal?.aborted) throw new OutcomeUnknown(`It was aborted as it ran: ${messageOf(thrown)}`);
      throw thrown;
    }
  };
  for (let start = 0; ; start++) {
    const { callId } = call;
    const attempt = { ...call, run, callId: callId && `${start} ${callId}`, restarted: start > 0 };
    const outcome = await pass(pawly, attempt, options);
    if (bubbling) throw bubbling;
    if (!callId || !outcome.actionReceipt.copy || outcome.error?.message !== STEPPED_OUT) return outcome;
  }
}

interface Invocation {
  name: string;
  args: unknown;
  /** Set when a model asked, so that the answer is a message. */
  asked: ModelCall | undefined;
  tool: { schema?: unknown } | undefined;
  runtime: Runtime;
  coversSubagents: boolean;
  run: (args: Fields) => Promise<unknown>;
}

function invokeGuarded(guard: Guard, invocation: Invocation): Promise<unknown> {
  const { name, asked, runtime, coversSubagents } = invocation;
  // A subagent's first message is written by a model, so its turn is that of the agent above it.
  const turn = guardedCalls.getStore()?.turn ?? turnOf(runtime);
  const call = { name, id: asked?.id, task: taskOf(runtime), turn, coversSubagents };
  return guardedCalls.run(call, () => answer(guard, invocation, call));
}

/** Resolves to what the tool would have: a ToolMessage or a Command for a model, and otherwise its own value. */
async function answer(
  guard: Guard,
  { name, args, asked, tool, runtime, run }: Invocation,
  call: GuardedCall,
): Promise<unknown> {
  const options = await optionsInThread(guard.options, runtime, { name, args });
  const named = isJsonObject(args);
  let output: unknown;
  const outcome = await passInGraph(
    guard,
    {
      name,
      args: named ? args : { input: args },
      callId: asked && placeOf(asked, runtime, options.runId),
      turn: call.turn,
      signal: runtime.signal,
      check: named ? (edited) => checkAgainst(tool?.schema, edited) : undefined,
      run: async (approved) => {
        output = await run(named ? approved : approved.input).finally(() => {
          if (call.refusal) throw call.refusal;
        });
        if (!ToolMessage.isInstance(output)) return output;
        if (output.status === "error") throw new Error(output.text);
        return output.content;
      },
    },
    options,
  );

  if (call.refusal) throw call.refusal;
  const { status, failure, notice, actionReceipt } = outcome;
  const ran = ToolMessage.isInstance(output) ? output : undefined;
  const tellsOfEdit = asked && actionReceipt.review?.edits;
  if (status === "failed" && failure && !ran && !tellsOfEdit) throw failure.thrown;
  if (!asked) {
    if (status === "completed") return outcome.result;
    throw new BlockedError(outcome, notice);
  }
  const result = reviveCommand(guard, outcome);
  if (isCommand(result) && (guard.revive || !actionReceipt.copy)) return tellInCommand(result, asked, notice);
  return new ToolMessage({
    ...(ran && { id: ran.id, artifact: ran.artifact, metadata: ran.metadata }),
    name,
    tool_call_id: asked.id ?? "",
    status: status === "completed" ? "success" : "error",
    content: contentOf(result, notice),
  });
}

/** The outcome's result, with a Command that was only recorded made whole again. */
export function reviveCommand({ revive }: Guard, { result, actionReceipt }: ToolOutcome): unknown {
  return revive && actionReceipt.copy && isCommand(result) ? revive(result) : result;
}

/** A tool that returns a Command puts its own answer to the model among the Command's messages. */
function tellInCommand(command: Fields, { id }: ModelCall, notice: string | undefined): unknown {
  const messages: unknown = command.update?.messages;
  for (const message of notice && Array.isArray(messages) ? messages : [])
    if (message?.tool_call_id === id) message.content = contentOf(message.content, notice);
  return command;
}

function isCommand(value: unknown): value is JsonObject {
  return isJsonObject(value) && value.lg_name === "Command";
}

async function checkAgainst(schema: unknown, args: JsonObject): Promise<void> {
  if (schemas.isInteropZodSchema(schema)) await schemas.interopParseAsync(schema, args);
  else if (isJsonObject(schema)) {
    const { valid, errors } = new jsonSchema.Validator(schema).validate(args);
    if (!valid) throw new Error(errors.map(({ error }) => error).join(" "));
  }
}

function contentOf(result: unknown, notice: string | undefined): ToolMessage["content"] {
  if (
    Array.isArray(result) &&
    result.length > 0 &&
    result.every((block) => isJsonObject(block) && "type" in block)
  )
    return (notice ? [{ type: "text", text: notice }, ...result] : result) as ToolMessage["content"];
  return withResult(notice, result);
}

/** By a guarded tool's `invoke`, which a copy of the tool keeps. */
const guardedBy = new WeakMap<object, Pawly>();

/** Each guarded tool inherits from its original, so it keeps its class, name and schema. */
export function guardEach<Tools extends readonly StructuredToolInterface[]>(
  guard: Guard,
  tools: Tools,
): Guarded<Tools> {
  requireVersion(installed, LEAST_VERSION);
  return tools.map((tool): unknown => {
    const invoke = (input: Fields, given?: Fields): Promise<unknown> => {
      const config = ensureConfig<Runtime & { toolCall?: ModelCall }>(given);
      const whole = input?.type === "tool_call";
      const asked: ModelCall | undefined = whole ? input : config.toolCall;
      return invokeGuarded(guard, {
        name: tool.name,
        args: whole ? input.args : input,
        // A tool that another tool calls inherits that one's call, which is not its own.
        asked: whole || asked?.name === tool.name ? asked : undefined,
        tool,
        runtime: config,
        coversSubagents: false,
        run: (args) => tool.invoke(whole ? { ...input, args } : args, given),
      });
    };
    guardedBy.set(invoke, guard.pawly);
    return Object.assign(Object.create(tool), { invoke, call: invoke });
  }) as Guarded<Tools>;
}

/** What `createAgent` takes as middleware. It is spelt out so that `langchain` itself needn't be installed. */
export interface Middleware {
  name: string;
  wrapToolCall(request: Fields, handler: (request: Fields) => Fields): Promise<Fields>;
}

export function middlewareOf(guard: Guard): Middleware {
  requireVersion(installed, LEAST_VERSION);
  return {
    name: "Pawly",
    wrapToolCall: (request, handler) => {
      const { toolCall, tool, runtime, state } = request;
      if (guardedBy.get(tool?.invoke) === guard.pawly) return handler(request);
      return invokeGuarded(guard, {
        name: toolCall.name,
        args: toolCall.args,
        asked: toolCall,
        tool,
        runtime: { ...runtime, state },
        coversSubagents: true,
        run: async (args) =>
          handler({ ...request, toolCall: { ...toolCall, args }, tool: tool && checked(tool, args) }),
      });
    },
  };
}

/** The same tool, which runs only with the approved arguments, and starts no tool that lacks a guard. */
function checked(tool: StructuredToolInterface, args: Fields): StructuredToolInterface {
  const approved: unknown = structuredClone(args);
  const invoke = async (call: ModelCall, config: Fields): Promise<unknown> => {
    if (!isDeepStrictEqual(call.args, approved))
      throw new TypeError(
        `Another middleware changed the arguments of ${tool.name} after Pawly had judged them, so it did not run. ` +
          "Put guardMiddleware last.",
      );
    return refusingUnguardedTools(config, () => tool.invoke(call, config));
  };
  return Object.assign(Object.create(tool), { invoke });
}
