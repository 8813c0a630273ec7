import { resultOf, type Ending } from "../../core/gate/result.ts";
import { UNREACHABLE } from "../../core/gate/services.ts";
import { isJsonObject } from "../../core/json.ts";
import { MAX_HOSTED_TIMEOUT_MS, type HostedAnswer, type HostedStep } from "../../core/protocol/hosted.ts";
import { MAX_BODY_BYTES } from "../../core/protocol/limits.ts";
import { isRefusal, messageOf, Refusal, type Problem } from "../../core/refusal.ts";
import { Endpoint, NoReply, type Reply } from "../endpoint.ts";
import { fileOf, type Reporter } from "./report-skills.ts";

/**
 * Throws a Refusal only if nothing ran. Unless the console says otherwise, a request that may have arrived may
 * have run, so it is never sent twice.
 */
export async function sendStep(sender: Reporter, step: HostedStep, actionId?: string): Promise<HostedAnswer> {
  const file = fileOf(sender);
  try {
    let reply = await post(sender, step, file && { hash: file.hash });
    if (problemOf(reply)?.code === "pawprint_unknown") reply = await post(sender, step, file);
    if (reply.ok && isJsonObject(reply.body) && reply.body.receipt)
      return reply.body as object as HostedAnswer;
    if (reply.ok || reply.status >= 500) throw new NoReply(`status ${reply.status}`, true);
    const { code = "unexpected_answer", message = `The console answered ${reply.status}.` } =
      problemOf(reply) ?? {};
    throw new Refusal(code, message);
  } catch (error) {
    if (isRefusal(error)) throw error;
    if (!(error instanceof NoReply && error.mayHaveArrived) || step.op === "cancel")
      throw new Refusal(UNREACHABLE, `The console could not be reached (${messageOf(error)}).`);
    const next = actionId ? `resume("${actionId}") tells what became of it` : "a person must check";
    const message = `The console's answer was lost (${error.message}), so the outcome is unknown. Do not try it again: ${next}.`;
    return ownAnswer({ status: "in_doubt", error: { code: "in_doubt", message } }, actionId);
  }
}

/** For when the console gave none. */
export function ownAnswer(ending: Ending, actionId?: string): HostedAnswer {
  const { status, error, actionReceipt: receipt } = resultOf(ending, { actionId });
  return { status, error, action_id: actionId, receipt };
}

function post(
  { settings, agent }: Reporter,
  step: HostedStep,
  file: { hash: string } | undefined,
): Promise<Reply> {
  const endpoint = new Endpoint({
    url: `${settings.apiUrl}/v1/agent/skills/pass`,
    token: settings.apiKey,
    timeoutMs: MAX_HOSTED_TIMEOUT_MS + settings.timeoutMs,
    maxResponseBytes: 2 * MAX_BODY_BYTES,
  });
  return endpoint.post({ agent, file, step }, new AbortController().signal);
}

function problemOf({ ok, body }: Reply): Partial<Problem> | undefined {
  return !ok && isJsonObject(body) && isJsonObject(body.error) ? body.error : undefined;
}
