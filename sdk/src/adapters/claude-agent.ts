import type {
  HookCallback,
  HookCallbackMatcher,
  PreToolUseHookInput,
  PreToolUseHookSpecificOutput,
} from "@anthropic-ai/claude-agent-sdk";
import type { JsonObject } from "../core/json.ts";
import { DAY_MS } from "../core/pawprint/duration.ts";
import { messageOf } from "../core/refusal.ts";
import type { Pawly } from "../runtime/pawly.ts";
import { optionsFor, type GuardOptions } from "./options.ts";
import { passToolCall } from "./tool-call.ts";

type Verdict = Omit<PreToolUseHookSpecificOutput, "hookEventName">;

/** A hook that outlasts its time limit may let the call through, so the wait ends well before it. */
const LONGEST_WAIT_MS = 7 * DAY_MS;
const HOOK_TIMEOUT_S = (LONGEST_WAIT_MS + DAY_MS) / 1000;

/** The `hooks` option that guards every tool of a query. `canUseTool` would miss those that are pre-approved. */
export function guardHooks(
  pawly: Pawly,
  options: GuardOptions<PreToolUseHookInput> = {},
): { PreToolUse: HookCallbackMatcher[] } {
  const judge = async (input: PreToolUseHookInput, signal: AbortSignal): Promise<Verdict> => {
    const { tool_name: name, tool_input: args, tool_use_id: callId, session_id, prompt_id: turn } = input;
    const given = await optionsFor(options, input, { name, args });
    let approved: JsonObject | undefined;
    const { status, notice, actionReceipt } = await passToolCall(
      pawly,
      {
        name,
        args: args as object,
        callId,
        turn,
        signal,
        executor: "hook",
        run: (args) => void (approved = args),
      },
      {
        ...given,
        runId: given.runId ?? session_id,
        waitMs: Math.min(given.waitMs ?? Infinity, LONGEST_WAIT_MS),
      },
    );
    if (status !== "completed" || !approved) return refusal(notice);
    // `allow` skips the application's own permission checks, which only a person's approval may do.
    if (!actionReceipt.review) return {};
    const updatedInput = actionReceipt.review.edits && approved;
    // The model gets this apart from the result, perhaps beside that of a parallel call.
    const additionalContext = notice && `About the call ${callId}: ${notice}`;
    return { permissionDecision: "allow", updatedInput, additionalContext };
  };

  const hook: HookCallback = async (input, _id, { signal }) => {
    const verdict = await judge(input as PreToolUseHookInput, signal).catch((error: unknown) =>
      refusal(`This call did not run, since Pawly could not judge it: ${messageOf(error)}`),
    );
    return { hookSpecificOutput: { hookEventName: "PreToolUse", ...verdict } };
  };
  return { PreToolUse: [{ hooks: [hook], timeout: HOOK_TIMEOUT_S, onFailure: "block" }] };
}

function refusal(reason: string | undefined): Verdict {
  return { permissionDecision: "deny", permissionDecisionReason: reason };
}
