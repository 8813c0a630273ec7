import { dirname } from "node:path";
import { editNotice, HOW_TO_GO_ON } from "../../adapters/notice.ts";
import { chargesOf } from "../../core/action/judge.ts";
import { Gate } from "../../core/gate/gate.ts";
import { maskCall } from "../../core/gate/masking.ts";
import { callOf } from "../../core/gate/request.ts";
import type { ActionResult } from "../../core/gate/result.ts";
import type { JsonObject } from "../../core/json.ts";
import { whyOf } from "../../core/policy/findings.ts";
import { assemble } from "../../runtime/assemble.ts";
import { sha256 } from "../../runtime/crypto.ts";
import { SkillService } from "../../runtime/skills/skill-service.ts";
import { chooseServices } from "../support/services.ts";
import { withLinks, workspaceAt } from "../support/workspace.ts";
import { allSettings } from "./locations.ts";
import { currentPawprint } from "./pawprint.ts";
import { PromptSink } from "./prompt-sink.ts";
import type { HookRequest } from "./request.ts";

/** The calls of this session are decided as simulations: they ask nobody, and use no limit. */
export const CHECK_SESSION = "pawly-hook-check";

export interface HookOptions {
  pawprint: string;
  audit?: string;
  /** A settings file in an unusual place, which the hook guards too. */
  settings?: string;
  /** Where the hook's own code is. */
  codeFile: string;
}

/** Claude Code's `hookSpecificOutput`, less the event's name. */
export interface Verdict {
  permissionDecision: "allow" | "ask" | "deny";
  permissionDecisionReason: string;
  updatedInput?: JsonObject;
  additionalContext?: string;
}

/** Undefined for an ordinary pass, which leaves Claude Code's own permissions in charge. Throws if Pawly failed. */
export async function decideCall(
  request: HookRequest,
  options: HookOptions,
  waitsUntil: number,
  onPropose: () => void,
): Promise<Verdict | undefined> {
  const pawprint = currentPawprint(options.pawprint, options.codeFile);
  const agent = pawprint.id;
  const { policy, audit, sink } = chooseServices("hook", agent, options.audit, PromptSink);
  const assembly = assemble({
    agent,
    pawprint,
    skills: SkillService.local(),
    policy,
    audit,
    review: undefined,
  });
  const project = process.env.CLAUDE_PROJECT_DIR || request.cwd;
  const ownFiles = [options.pawprint, options.audit, options.settings, dirname(options.codeFile)];
  const workspace = workspaceAt({ project, cwd: request.cwd }, [...ownFiles, ...allSettings(project)]);
  const call = {
    capability: request.tool,
    args: request.args,
    context: { workspace: withLinks(workspace, request.tool, request.args) },
    constraints: request.session === CHECK_SESSION ? { simulate: true } : {},
    runId: request.session,
    turnId: request.prompt,
  };

  const rules = assembly.services.fileRules;
  if (sink && rules?.policy.hasLimits) {
    const book = { now: Date.now(), digest: sha256 };
    sink.charges = chargesOf({ book, agent, rules }, maskCall(callOf(call), rules.shield).call, book.now);
  }

  // A console that is down or refuses the key is a failure of the hook, and no verdict on the call.
  await assembly.services.authority.rules();

  if (!sink) onPropose();
  let released: JsonObject | undefined;
  const result = await new Gate(assembly.services).pass(
    { ...call, waitMs: sink ? 0 : Math.max(0, waitsUntil - Date.now()) },
    { executor: "hook", find: () => ({ run: (args) => void (released = args) }) },
  );
  await assembly.close();
  return released ? verdictOnRelease(result, released) : verdictOnStop(result, !sink);
}

/** `allow` skips Claude Code's own prompt, so it is kept for what a person has approved. */
function verdictOnRelease(
  { actionReceipt: { review } }: ActionResult,
  args: JsonObject,
): Verdict | undefined {
  if (!review) return undefined;
  const approved = `Approved in Pawly by ${review.by ?? "a reviewer"}.${review.note ? ` Note: ${review.note}` : ""}`;
  const verdict: Verdict = { permissionDecision: "allow", permissionDecisionReason: approved };
  if (!review.edits) return verdict;
  return { ...verdict, updatedInput: args, additionalContext: editNotice(review.edits) };
}

function verdictOnStop(
  { status, error, actionReceipt }: ActionResult,
  hasConsole: boolean,
): Verdict | undefined {
  const { decision, review, audit } = actionReceipt;
  const deny = (reason: string): Verdict => ({
    permissionDecision: "deny",
    permissionDecisionReason: `Pawly: ${reason}`,
  });
  if (status === "held") return deny(`${error?.message} ${HOW_TO_GO_ON}`);
  const unrecorded = audit.alerts.find(({ level }) => level === "error");
  if (unrecorded || !decision) throw new Error(unrecorded?.message ?? error?.message);
  if (status === "simulated") return undefined;
  if (status !== "needs_review")
    return deny(error?.message ?? "An identical call has already used this approval.");

  const why = whyOf(decision.reasons, "require_approval");
  if (hasConsole) {
    const where = review?.url ? ` at ${review.url}` : "";
    return deny(
      `${why} It waits for a reviewer${where}, and has not run. Once it is approved, make exactly the same call again.`,
    );
  }
  if (decision.reasons.some(({ approvals = 1 }) => approvals > 1))
    return deny(`${why} It needs several people's approval, which takes a console: set PAWLY_API_KEY.`);
  return { permissionDecision: "ask", permissionDecisionReason: `Pawly: ${why}` };
}
