import type { StructuredToolInterface } from "@langchain/core/tools";
import { Command, GraphValueError, interrupt, type LangGraphRunnableConfig } from "@langchain/langgraph";
import installed from "@langchain/langgraph/package.json" with { type: "json" };
import type { ActionResult } from "../core/gate/result.ts";
import type { Problem } from "../core/refusal.ts";
import type { Pawly } from "../runtime/pawly.ts";
import { BlockedError } from "../runtime/wrap.ts";
import { editedFields } from "./edited-fields.ts";
import { guardEach, middlewareOf, optionsInThread, passInGraph, reviveCommand } from "./langchain-call.ts";
import type { Guard, Middleware } from "./langchain-call.ts";
import { taskOf, turnOf, type Runtime } from "./langchain-runtime.ts";
import type { Guarded, GuardOptions } from "./options.ts";
import { requireVersion } from "./require-version.ts";
import { passToolCall } from "./tool-call.ts";

/** The value of the interrupt that a call in review raises. */
export interface ReviewInterrupt {
  type: "pawly_review";
  action_id: string | undefined;
  capability: string;
  /** Where a reviewer answers. */
  url: string | undefined;
  /** What holds a transition that has not started, and may still run. */
  held?: Problem;
}

/** The same tools, guarded. A call in review interrupts the graph. */
export function guardTools<const Tools extends readonly StructuredToolInterface[]>(
  pawly: Pawly,
  tools: Tools,
  options: GuardOptions<Runtime> = {},
): Guarded<Tools> {
  return guardEach(guardOf(pawly, options), tools);
}

/** As in `pawly/langchain`, but a call in review interrupts the agent. */
export function guardMiddleware(pawly: Pawly, options: GuardOptions<Runtime> = {}): Middleware {
  return middlewareOf(guardOf(pawly, options));
}

export interface Transition<State, Update> {
  capability: string;
  /** The fields of the state that are the call's arguments. The node sees them as a reviewer edited them. */
  fields: readonly (keyof State & string)[];
  /** Stands in for the node when it is refused. Without it, the graph ends with a `BlockedError`. */
  otherwise?: (result: ActionResult) => Update;
}

/** The same node, which the graph enters only when the policy or a person allows. */
export function guardTransition<State extends object, Update, Otherwise = never>(
  pawly: Pawly,
  node: (state: State, config: LangGraphRunnableConfig) => Update,
  { capability: name, fields, otherwise }: Transition<NoInfer<State>, Otherwise>,
  options: GuardOptions<Runtime> = {},
): (state: State, config: LangGraphRunnableConfig) => Promise<Awaited<Update | Otherwise>> {
  // A held step has no model to try it again, and `otherwise` would take it for refused.
  const guard = guardOf(pawly, options, (result) => isInReview(result) || result.status === "held");
  return async (state, config): Promise<Awaited<Update | Otherwise>> => {
    const args = Object.fromEntries(fields.map((field) => [field, state[field]]));
    const runtime = { ...config, state };
    const outcome = await passInGraph(
      guard,
      {
        name,
        args,
        callId: taskOf(config),
        turn: turnOf(runtime),
        signal: config.signal,
        check: (edited) => {
          const stray = Object.keys(edited).find((field) => !(field in args));
          if (stray !== undefined) throw new Error(`${stray} is not among this transition's fields.`);
        },
        run: (approved) => node({ ...state, ...editedFields(approved, args) }, config),
      },
      await optionsInThread(options, runtime, { name, args }),
    );
    if (outcome.status === "completed") return reviveCommand(guard, outcome) as Awaited<Update>;
    if (outcome.status === "failed")
      throw outcome.failure ? outcome.failure.thrown : new Error(outcome.notice);
    if (otherwise && outcome.status !== "held") return await otherwise(outcome);
    throw new BlockedError(outcome);
  };
}

function guardOf(pawly: Pawly, options: GuardOptions<Runtime>, interrupts = isInReview): Guard {
  requireVersion(installed, "1.0.2");
  return { pawly, options, pass: passOrInterrupt(interrupts), revive: (recorded) => new Command(recorded) };
}

function isInReview({ status, actionReceipt }: ActionResult): boolean {
  return status === "needs_review" && actionReceipt.review !== undefined;
}

/** A resume's value is never an answer. Each call asks Pawly again, so none can get another's approval. */
function passOrInterrupt(interrupts: (result: ActionResult) => boolean): typeof passToolCall {
  return async (pawly, call, options) => {
    const outcome = await passToolCall(pawly, call, { ...options, waitMs: options?.waitMs ?? 0 });
    const { status, error, actionId, actionReceipt } = outcome;
    // A sibling that was still at work when the graph was interrupted is waited for.
    if (status === "running") return passToolCall(pawly, call, { ...options, waitMs: Infinity });
    if (!interrupts(outcome) || call.signal?.aborted) return outcome;
    const value: ReviewInterrupt = {
      type: "pawly_review",
      action_id: actionId,
      capability: call.name,
      url: actionReceipt.review?.url,
      ...(status === "held" && { held: error }),
    };
    try {
      // It returns the values of earlier resumes, and throws once there is none left.
      for (;;) interrupt(value);
    } catch (thrown) {
      // With no checkpointer the graph could never be resumed, so the call waits where it is.
      if (thrown instanceof GraphValueError) return passToolCall(pawly, call, options);
      throw thrown;
    }
  };
}
