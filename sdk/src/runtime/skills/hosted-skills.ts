import type { Call } from "../../core/call.ts";
import { announcedWait, type CallOptions, type WaitOptions } from "../../core/gate/request.ts";
import { resultOf, type ActionResult } from "../../core/gate/result.ts";
import { UNREACHABLE, type Host } from "../../core/gate/services.ts";
import type { Attended } from "../../core/gate/work.ts";
import { isJsonObject } from "../../core/json.ts";
import type { SkillsReport } from "../../core/protocol/catalog.ts";
import {
  MAX_HOSTED_TIMEOUT_MS,
  type HostedAnswer,
  type HostedCall,
  type HostedStep,
} from "../../core/protocol/hosted.ts";
import { MAX_BODY_BYTES } from "../../core/protocol/limits.ts";
import { isRefusal, messageOf, Refusal, type Problem } from "../../core/refusal.ts";
import type { Route } from "../../core/routing/router.ts";
import { KnownPolicy } from "../cloud/known-policy.ts";
import { Watcher } from "../cloud/watcher.ts";
import { sha256 } from "../crypto.ts";
import { Endpoint, NoReply, type Reply } from "../endpoint.ts";
import { KnownHostedSkills } from "./hosted-list.ts";
import { fileOf, type Reporter } from "./report-skills.ts";

/** Hands calls to the console's gate, and waits for their reviews. */
export class HostedSkills implements Host {
  readonly #reporter: Reporter;
  readonly #file: SkillsReport["file"];
  readonly #known: KnownHostedSkills;
  readonly #watcher: Watcher;
  /** Calls under review that hold a secret. The console keeps only their masked copies. */
  readonly #secretCalls = new Map<string, { call: HostedCall; expires: number }>();

  constructor(reporter: Reporter) {
    const { settings, agent } = (this.#reporter = reporter);
    this.#file = fileOf(reporter);
    this.#known = new KnownHostedSkills(reporter);
    this.#watcher = new Watcher(settings, agent, new KnownPolicy(agent, undefined));
  }

  routes(own: readonly Route[]): Promise<readonly Route[]> {
    return this.#known.routes(own);
  }

  async pass(given: Call, options: CallOptions): Promise<ActionResult | undefined> {
    const until = Date.now() + (options.waitMs ?? 0);
    if (!(await this.#known.has(given.capability))) return undefined;
    const call: HostedCall = {
      op: "call",
      ...given,
      idempotency_key: options.idempotencyKey && sha256(options.idempotencyKey),
      run_id: options.runId,
      on_behalf_of: options.onBehalfOf,
      wait_ms: announcedWait(options),
    };
    const answer = await this.#send(call).catch((error: unknown) => {
      if (!isRefusal(error) || error.code !== "unknown_skill") throw error;
    });
    if (!answer) return undefined;
    if (answer.masked && answer.status === "needs_review") this.#keep(answer, call);
    return this.#follow(answer, until);
  }

  async resume(action_id: string, options: WaitOptions): Promise<ActionResult> {
    const until = Date.now() + (options.waitMs ?? 0);
    return this.#follow(
      await this.#takeUp({ op: "resume", action_id, wait_ms: announcedWait(options) }),
      until,
    );
  }

  async attend(action_id: string): Promise<Attended> {
    const answer = await this.#takeUp({ op: "work", action_id });
    return { result: asResult(answer), verdict: answer.verdict ?? "held" };
  }

  async cancel(action_id: string, note: string | undefined): Promise<ActionResult> {
    return asResult(await this.#takeUp({ op: "cancel", action_id, note }));
  }

  close(): void {
    this.#known.close();
    this.#watcher.close();
    this.#secretCalls.clear();
  }

  #keep({ action_id = "", receipt }: HostedAnswer, call: HostedCall): void {
    for (const [id, { expires }] of this.#secretCalls)
      if (!(expires > Date.now())) this.#secretCalls.delete(id);
    this.#secretCalls.set(action_id, { call, expires: Date.parse(receipt.review?.expires_at ?? "") });
  }

  async #follow(first: HostedAnswer, until: number): Promise<ActionResult> {
    for (let answer = first; ;) {
      const { status, action_id: id, version = 0, receipt } = answer;
      // A simulation says `needs_review` too, but opens none.
      const isOpen = status === "running" || (status === "needs_review" && receipt.review);
      if (!id || !isOpen || Date.now() >= until || !(await this.#watcher.next({ id, version }, until)))
        return asResult(answer);
      answer = await this.#takeUp({ op: "resume", action_id: id });
    }
  }

  async #takeUp(step: Exclude<HostedStep, HostedCall>): Promise<HostedAnswer> {
    const { action_id } = step;
    // The action is as it was, so a refusal is only an answer, and its caller still needs the id.
    const send = (next: HostedStep): Promise<HostedAnswer> =>
      this.#send(next, action_id).catch((error: unknown) => {
        if (!isRefusal(error)) throw error;
        return ownAnswer("blocked", error.problem, action_id);
      });
    let answer = await send(step);
    const kept = this.#secretCalls.get(action_id);
    if (kept && answer.error?.code === "secret_unavailable") {
      const joined = await send({ ...kept.call, joins_only: true });
      const isPast = joined.status === "needs_review" || joined.status === "running" || joined.receipt.copy;
      answer = { ...joined, verdict: joined.status === "blocked" ? "held" : isPast ? "passed" : "settled" };
    }
    if (answer.status !== "needs_review" && answer.status !== "blocked") this.#secretCalls.delete(action_id);
    return answer;
  }

  /** Never sent twice: unless the console says otherwise, a request that may have arrived may have run. */
  async #send(step: HostedStep, actionId?: string): Promise<HostedAnswer> {
    const file = this.#file;
    try {
      let reply = await this.#post(step, file && { hash: file.hash });
      if (problemOf(reply)?.code === "pawprint_unknown") reply = await this.#post(step, file);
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
      return ownAnswer("in_doubt", { code: "in_doubt", message }, actionId);
    }
  }

  #post(step: HostedStep, file: { hash: string } | undefined): Promise<Reply> {
    const { settings, agent } = this.#reporter;
    const endpoint = new Endpoint({
      url: `${settings.apiUrl}/v1/agent/skills/pass`,
      token: settings.apiKey,
      timeoutMs: MAX_HOSTED_TIMEOUT_MS + settings.timeoutMs,
      maxResponseBytes: 2 * MAX_BODY_BYTES,
    });
    return endpoint.post({ agent, file, step }, new AbortController().signal);
  }
}

function problemOf({ ok, body }: Reply): Partial<Problem> | undefined {
  return !ok && isJsonObject(body) && isJsonObject(body.error) ? body.error : undefined;
}

function ownAnswer(status: "blocked" | "in_doubt", error: Problem, actionId?: string): HostedAnswer {
  const { actionReceipt: receipt } = resultOf({ status, error }, { actionId });
  return { status, error, action_id: actionId, receipt };
}

function asResult({ status, result, error, action_id, receipt }: HostedAnswer): ActionResult {
  return { status, result, error, actionId: action_id, actionReceipt: receipt };
}
