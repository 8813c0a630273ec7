import { AsyncLocalStorage } from "node:async_hooks";
import { BaseCallbackHandler } from "@langchain/core/callbacks/base";
import { registerConfigureHook, setContextVariable } from "@langchain/core/context";
import { AsyncLocalStorageProviderSingleton } from "@langchain/core/singletons";
import type { Fields } from "../runtime/skills/skill.ts";

// A subagent doesn't inherit its parent's middleware. A callback reaches it and can stop a tool, but can't apply an
// edit or mask a result, so a subagent's tool with no guard of its own is refused.

/** A guarded call that is in progress. */
export interface GuardedCall {
  name: string;
  id: string | undefined;
  /** The graph's task. A subagent's tools run in other tasks. */
  task: string | undefined;
  turn: string | undefined;
  /** Set by the middleware, which stands for every tool of an agent. */
  coversSubagents: boolean;
  /** Kept because a subagent may hand the error to its model and go on. */
  refusal?: TypeError;
}

/** The innermost one. */
export const guardedCalls = new AsyncLocalStorage<GuardedCall>();

function refuseIfUnguarded(name: string | undefined, id: string | undefined, task: string | undefined): void {
  const call = guardedCalls.getStore();
  if (!call?.coversSubagents) return;
  // The guarded tool itself, or one that its own code invokes.
  if ((id ?? call.id) === call.id && (task ?? call.task) === call.task) return;
  call.refusal ??= new TypeError(
    `A subagent of the tool ${call.name} called ${name ?? "a tool"}, which has no guard and so did not run. ` +
      "Subagents don't inherit guardMiddleware. Add it to each subagent's own `middleware`, including a deep " +
      "agent's general-purpose subagent, or guard their tools with guardTools.",
  );
  throw call.refusal;
}

class UnguardedToolCheck extends BaseCallbackHandler {
  name = "pawly_unguarded_tool_check";
  override raiseError = true;
  override awaitHandlers = true;

  override handleToolStart(...[, , , , , metadata, name, id]: Fields[]): void {
    refuseIfUnguarded(name, id, metadata?.langgraph_checkpoint_ns);
  }

  /** A tool that was made by `asTool` starts as a chain. */
  override handleChainStart(...[, , , , , metadata, , name]: Fields[]): void {
    refuseIfUnguarded(name, metadata?.lc_tool_call_id, undefined);
  }
}

const CHECK = new UnguardedToolCheck();

/** The check goes by context and not in `config.callbacks`, which a subagent's own callbacks would replace. */
export function refusingUnguardedTools<Result>(config: Fields, run: () => Result): Result {
  return AsyncLocalStorageProviderSingleton.runWithConfig(config, () => {
    registerConfigureHook({ contextVar: CHECK.name });
    setContextVariable(CHECK.name, CHECK);
    return run();
  });
}
