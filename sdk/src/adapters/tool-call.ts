import type { Executor } from "../core/action/action.ts";
import type { ActionResult } from "../core/gate/result.ts";
import type { Skill, SkillRun } from "../core/gate/services.ts";
import { canonicalJson, type JsonObject } from "../core/json.ts";
import { snapshot } from "../core/protocol/snapshot.ts";
import { messageOf, type Problem } from "../core/refusal.ts";
import { boundedCache } from "../core/text/memo.ts";
import type { Pawly } from "../runtime/pawly.ts";
import type { WrapOptions } from "../runtime/wrap.ts";
import { copyOf, keyOfCall } from "./call-key.ts";
import { INVALID_EDIT, noticeOf } from "./notice.ts";

/** The options of one guarded call. `waitMs` defaults to the whole review. */
export interface ToolCallOptions extends Omit<WrapOptions, "idempotencyKey"> {
  /** Why the agent makes this call. Reviewers see it. */
  objective?: string;
}

/** A model's call of one tool. */
export interface ToolCall {
  name: string;
  /** As the model wrote them, before any schema has transformed them. */
  args: object;
  /** The framework's id for the call. A replay doesn't run again, if it is in a run or the id is unique. */
  callId?: string;
  /** A unique id that stays the same while the agent answers one message. The option `turnId` replaces it. */
  turn?: string;
  /** Set when the framework starts an interrupted tool again, which is not a model's insisting. */
  restarted?: boolean;
  /** Ends the wait, and keeps the tool from starting. The review stays open for the same call. */
  signal?: AbortSignal;
  /** Defaults to `wrapper`. */
  executor?: Executor;
  /** Throws if edited arguments don't fit the tool's own schema. */
  check?: (args: JsonObject) => unknown;
  /** For a tool whose framework doesn't check the model's arguments. */
  checkInput?: Skill["checkInput"];
  /** Runs the tool with the approved arguments. */
  run: (args: JsonObject, run: SkillRun, context: JsonObject) => unknown;
}

export interface ToolOutcome extends ActionResult {
  /** What the model must be told: why there is no result, or what is special about this one. */
  notice?: string;
  /** What the tool threw, if it did so in this very call. */
  failure?: { thrown: unknown };
}

/** For each turn, the keys of the calls that a reviewer rejected or edited, by the call's text. */
const overruledIn = boundedCache(10_000, () => new Map<string, string>());

/** Takes a tool call through the gate. It throws only on a programmer's mistake. */
export async function passToolCall(
  pawly: Pawly,
  call: ToolCall,
  { facts, undo, waitMs = Infinity, ...options }: ToolCallOptions = {},
): Promise<ToolOutcome> {
  const { name, args, callId, signal, executor = "wrapper", check, checkInput } = call;
  const turnId = options.turnId ?? call.turn;
  const overruled = turnId && !call.restarted ? overruledIn(`${options.runId} ${turnId}`) : undefined;
  let failure: ToolOutcome["failure"];
  const skill: Skill = {
    facts,
    undo,
    checkInput,
    checkEdit: check && ((edited) => checkEdit(check, edited)),
    run: async (approved, context, run) => {
      try {
        return await call.run(approved, run, context);
      } catch (thrown) {
        failure = { thrown };
        throw thrown;
      }
    },
  };

  const text = callId ? canonicalJson([name, options.onBehalfOf ?? null, copyOf(args)]) : "";
  const own = callId ? keyOfCall(callId, name, text, options) : undefined;
  const idempotencyKey = overruled?.get(text) ?? own?.key;
  const result = await pawly.pass(
    { ...options, waitMs, capability: name, args, idempotencyKey, turnId },
    { executor, signal, find: () => skill },
  );

  const { status, actionReceipt } = result;
  own?.note(result);
  if (idempotencyKey && (status === "rejected" || actionReceipt.review?.edits))
    overruled?.set(text, idempotencyKey);
  return { ...result, notice: noticeOf(result), failure };
}

async function checkEdit(
  check: (args: JsonObject) => unknown,
  edited: JsonObject,
): Promise<Problem | undefined> {
  try {
    await check(snapshot(edited, "args"));
    return undefined;
  } catch (error) {
    return {
      code: INVALID_EDIT,
      message: `The reviewer's edit does not fit the tool's schema: ${messageOf(error)}`,
    };
  }
}
