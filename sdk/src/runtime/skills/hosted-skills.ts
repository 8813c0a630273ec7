import type { Call } from "../../core/call.ts";
import { unchangedEnding } from "../../core/gate/ending.ts";
import { announcedWait, type CallOptions, type WaitOptions } from "../../core/gate/request.ts";
import type { ActionResult } from "../../core/gate/result.ts";
import type { Host } from "../../core/gate/services.ts";
import type { Withdrawal, Witness } from "../../core/gate/witness.ts";
import type { Attended } from "../../core/gate/work.ts";
import type { HostedAnswer, HostedCall, HostedStep } from "../../core/protocol/hosted.ts";
import { isRefusal, Refusal } from "../../core/refusal.ts";
import type { Route } from "../../core/routing/router.ts";
import { Waits } from "../cloud/waits.ts";
import { sha256 } from "../crypto.ts";
import type { CatalogClient } from "./catalog-client.ts";
import { ownAnswer, sendStep } from "./send-step.ts";

/** Hands calls to the console's gate, and waits for their reviews. */
export class HostedSkills implements Host {
  readonly #catalog: CatalogClient;
  readonly #waits = new Waits();

  constructor(catalog: CatalogClient) {
    this.#catalog = catalog;
  }

  routes(own: readonly Route[]): Promise<readonly Route[]> {
    return this.#catalog.hosted.routes(own);
  }

  async pass(given: Call, options: CallOptions, witness?: Witness): Promise<ActionResult | undefined> {
    const until = Date.now() + (options.waitMs ?? 0);
    if (!(await this.#catalog.hosted.has(given.capability))) return undefined;
    const call: HostedCall = {
      op: "call",
      ...given,
      idempotency_key: options.idempotencyKey && sha256(options.idempotencyKey),
      run_id: options.runId,
      turn_id: options.turnId && sha256(options.turnId),
      on_behalf_of: options.onBehalfOf,
      wait_ms: announcedWait(options),
    };
    const answer = await this.#send(call, witness).catch((error: unknown) => {
      if (!isRefusal(error) || error.code !== "unknown_skill") throw error;
    });
    if (!answer) return undefined;
    if (answer.masked && mayStillRun(answer)) this.#keep(answer, call);
    return this.#follow(answer, until, witness);
  }

  async resume(action_id: string, options: WaitOptions, witness?: Witness): Promise<ActionResult> {
    const until = Date.now() + (options.waitMs ?? 0);
    const first = await this.#takeUp({ op: "resume", action_id, wait_ms: announcedWait(options) }, witness);
    return this.#follow(first, until, witness);
  }

  async attend(action_id: string): Promise<Attended> {
    const answer = await this.#takeUp({ op: "work", action_id });
    return { result: asResult(answer), verdict: answer.verdict ?? "held" };
  }

  async cancel(action_id: string, note?: string): Promise<ActionResult> {
    return asResult(await this.#takeUp({ op: "cancel", action_id, note }));
  }

  close(): void {
    this.#waits.close();
  }

  #keep({ action_id = "", receipt }: HostedAnswer, call: HostedCall): void {
    for (const [id, { expires }] of this.#catalog.secretCalls)
      if (!(expires > Date.now())) this.#catalog.secretCalls.delete(id);
    this.#catalog.secretCalls.set(action_id, { call, expires: Date.parse(receipt.review?.expires_at ?? "") });
  }

  async #follow(first: HostedAnswer, until: number, witness: Witness | undefined): Promise<ActionResult> {
    const { action_id: id = "", receipt } = first;
    const capability = receipt.selected_capability ?? "";
    if (mayStillRun(first))
      witness?.waits({ id, capability }, async () => (await this.cancel(id)).status as Withdrawal);
    let answer = first;
    const change = (stop: AbortSignal): Promise<unknown> =>
      this.#catalog.watcher.next({ id, version: answer.version ?? 0 }, until, stop);
    while (
      (isInReview(answer) || answer.status === "running") &&
      Date.now() < until &&
      (await this.#waits.run(change))
    )
      answer = await this.#takeUp({ op: "resume", action_id: id }, witness);

    const { status } = answer;
    if ((status === "completed" || status === "failed" || status === "in_doubt") && !answer.receipt.copy) {
      witness?.starts(id);
      witness?.ran({ actionId: id, capability, status, undo: undefined });
    }
    return asResult(answer);
  }

  async #takeUp(step: Exclude<HostedStep, HostedCall>, witness?: Witness): Promise<HostedAnswer> {
    const { action_id } = step;
    // The action is as it was, so a refusal is only an answer, and its caller still needs the id.
    const send = (next: HostedStep): Promise<HostedAnswer> =>
      this.#send(next, witness, action_id).catch((error: unknown) => {
        if (!isRefusal(error)) throw error;
        return ownAnswer(unchangedEnding(error.problem, action_id), action_id);
      });
    let answer = await send(step);
    const kept = this.#catalog.secretCalls.get(action_id);
    if (kept && answer.error?.code === "secret_unavailable") {
      const joined = await send({ ...kept.call, joins_only: true });
      const isPast = isInReview(joined) || joined.status === "running" || joined.receipt.copy;
      // A repeat that was refused has joined nothing, so the action is still held.
      const isRefused = joined.status === "blocked" && joined.action_id !== action_id;
      if (!isRefused)
        answer = { ...joined, verdict: joined.status === "held" ? "held" : isPast ? "passed" : "settled" };
    }
    if (!mayStillRun(answer) && answer.status !== "in_doubt") this.#catalog.secretCalls.delete(action_id);
    return answer;
  }

  async #send(step: HostedStep, witness: Witness | undefined, actionId?: string): Promise<HostedAnswer> {
    const tooLate = witness?.obstacle();
    if (tooLate) throw new Refusal(tooLate.code, tooLate.message);
    return sendStep(this.#catalog.reporter, step, actionId);
  }
}

/** A simulation says `needs_review` too, but opens none. */
function isInReview({ status, receipt }: HostedAnswer): boolean {
  return status === "needs_review" && receipt.review !== undefined;
}

function mayStillRun(answer: HostedAnswer): boolean {
  return isInReview(answer) || answer.status === "held";
}

function asResult({ status, result, error, action_id, receipt }: HostedAnswer): ActionResult {
  return { status, result, error, actionId: action_id, actionReceipt: receipt };
}
