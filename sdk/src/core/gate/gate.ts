import type { ActionRequest } from "../action/action.ts";
import { wrongExecutor } from "../action/executor.ts";
import { callText } from "../action/identity.ts";
import type { ActionView } from "../action/view.ts";
import { haveSameWords } from "../policy/names.ts";
import type { Proposal } from "../protocol/commands.ts";
import { MAX_NAME_LENGTH, MAX_NOTE_LENGTH } from "../protocol/limits.ts";
import { attempt, isRefusal, Refusal } from "../refusal.ts";
import { prepare, requestOf, route, type Draft } from "./draft.ts";
import { CANCELLED, recordedEnding, unchangedEnding } from "./ending.ts";
import { GateMemory } from "./gate-memory.ts";
import { lacksSecrets, maskCall, maskProblem } from "./masking.ts";
import type { OpenCalls, UnansweredCall } from "./open-calls.ts";
import type { Originals } from "./originals.ts";
import { newLease, Passage, type Traveller } from "./passage.ts";
import {
  announcedWait,
  callOf,
  checkOptions,
  checkWait,
  type GateRequest,
  type WaitOptions,
} from "./request.ts";
import { resultOf, type ActionResult } from "./result.ts";
import { findJoined, sendProposal } from "./send-proposal.ts";
import type { GateServices, Host, Ruling, Runner } from "./services.ts";
import { turnAway } from "./turn-away.ts";
import type { Witness } from "./witness.ts";
import type { Attended } from "./work.ts";

/** Every entry point comes through here: route, check arguments, decide, review, claim, run, record. */
export class Gate {
  readonly #services: GateServices;
  readonly #originals: Originals;
  readonly #open: OpenCalls;

  constructor(services: GateServices, memory = new GateMemory(services.digest)) {
    this.#services = services;
    this.#originals = memory.originals;
    this.#open = memory.open;
  }

  pass(options: GateRequest, runner: Runner): Promise<ActionResult> {
    const session = this.#services.session();
    return session
      ? session.track((witness) => this.#pass(session.adopt(options), runner, witness))
      : this.#pass(options, runner);
  }

  async #pass(options: GateRequest, runner: Runner, witness?: Witness): Promise<ActionResult> {
    checkOptions(options);
    const capability = options.capability?.slice(0, MAX_NAME_LENGTH) ?? "";
    const draft: Draft = {
      id: this.#services.newActionId(),
      options,
      executor: runner.executor,
      call: { capability, args: {}, context: {}, constraints: {} },
    };
    let result: ActionResult;
    try {
      result = await this.#propose(draft, runner, witness);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      draft.repeats ??= this.#open.find(draft)?.actionId;
      if (draft.unanswered) this.#open.keepUnanswered(draft, draft.unanswered);
      result = await turnAway(this.#services, draft, error.problem, witness, (id) =>
        this.cancel(id, undefined),
      );
    }
    this.#open.note(result, draft);
    return result;
  }

  resume(actionId: string, options: WaitOptions, runner: Runner): Promise<ActionResult> {
    checkWait(options);
    const resume = (witness?: Witness): Promise<ActionResult> =>
      this.#resume(actionId, options, runner, witness);
    return this.#services.session()?.track(resume) ?? resume();
  }

  #resume(actionId: string, options: WaitOptions, runner: Runner, witness?: Witness): Promise<ActionResult> {
    const { authority } = this.#services;
    return this.#about(actionId, async () => {
      await authority.rules();
      const ruling = await authority.ask({
        op: "read",
        action_id: actionId,
        wait_ms: announcedWait(options),
        final: true,
      });
      const unanswered = this.#openedNothing(actionId, ruling);
      if (unanswered?.replacedBy) return this.#resume(unanswered.replacedBy, options, runner, witness);
      if (unanswered) {
        if (unanswered.executor !== runner.executor) throw wrongExecutor(unanswered.executor);
        // A second `resume` at the same time shares the first one's call.
        return (unanswered.repeating ??= this.#pass(
          { ...unanswered.request, waitMs: options.waitMs },
          runner,
          witness,
        ).finally(() => (unanswered.repeating = undefined)));
      }
      if (runner.host && this.#mayBeHosted(ruling)) return runner.host.resume(actionId, options, witness);
      if (!ruling.action?.request) return this.#answer(actionId, ruling);
      const passage = await this.#takeUp(ruling.action, ruling.action.request, runner, {
        waitMs: options.waitMs,
        witness,
      });
      return passage.follow(ruling, newLease(this.#services));
    });
  }

  /** For `work()`: runs an approval, or reads an ending. */
  async attend(action: ActionView, runner: Runner): Promise<Attended> {
    if (action.status !== "approved" || !action.request) {
      return { result: this.#answer(action.id, { action }), verdict: "settled" };
    }
    if (runner.host && this.#mayBeHosted({ action })) return runner.host.attend(action.id);
    const passage = await this.#takeUp(action, action.request, runner, { waitMs: 0, worker: true });
    const result = await passage.follow({ action }, newLease(this.#services));
    this.#open.note(result);
    return { result, verdict: passage.verdict };
  }

  cancel(actionId: string, note: string | undefined, host?: Host): Promise<ActionResult> {
    const { authority } = this.#services;
    return this.#about(actionId, async () => {
      const masked = note && (await authority.rules()).shield.maskText(note).slice(0, MAX_NOTE_LENGTH);
      const ruling = await authority.ask({ op: "cancel", action_id: actionId, note: masked });
      const unanswered = this.#openedNothing(actionId, ruling);
      if (unanswered) {
        await unanswered.repeating;
        unanswered.replacedBy ??= await findJoined(this.#services, unanswered.proposal);
        if (unanswered.replacedBy) return this.cancel(unanswered.replacedBy, note, host);
        this.#open.unanswered.delete(actionId);
        return resultOf(CANCELLED, { services: this.#services, actionId });
      }
      if (host && !ruling.action && this.#mayBeHosted(ruling)) return host.cancel(actionId, masked);
      if (ruling.action) this.#originals.forget(actionId);
      return this.#answer(actionId, ruling);
    });
  }

  async #propose(draft: Draft, runner: Runner, witness: Witness | undefined): Promise<ActionResult> {
    const services = this.#services;
    // The copy is taken before anything is awaited, but a bad one is reported only once it can be recorded.
    const taken = attempt(() => (draft.call = callOf(draft.options)));
    draft.copied = !(taken instanceof Refusal);
    const rules = (draft.rules = await services.authority.rules());
    if (taken instanceof Refusal) throw taken;
    if (draft.options.capability === undefined) {
      const { routes } = rules.policy;
      await route(draft, services.router, runner.host ? await runner.host.routes(routes) : routes);
    }
    const original = draft.call;
    const skill = await runner.find(original.capability);
    const hosted = !skill && runner.host && (await this.#passToHost(runner.host, draft, witness));
    if (hosted) {
      draft.hosted = true;
      return { ...hosted, actionReceipt: { ...hosted.actionReceipt, candidates: draft.candidates } };
    }
    // The skill that runs is judged, or `list_en_on_port` would pass for a `list_*`.
    if (skill?.name && !haveSameWords(skill.name, original.capability)) original.capability = skill.name;
    const obstacle = witness?.obstacle() ?? (await prepare(draft, skill, rules));

    const { call, known } = maskCall(original, rules.shield, draft.candidates !== undefined);
    const lease = newLease(services);
    const request = requestOf(draft, call, rules);
    const { idempotencyKey, turnId } = draft.options;
    const proposal: Proposal = {
      op: "propose",
      action_id: draft.id,
      request,
      // Hashed, since a key can be built from anything, a secret included.
      idempotency_key: idempotencyKey ? services.digest(idempotencyKey) : undefined,
      turn_id: turnId ? services.digest(turnId) : undefined,
      // The console's masking can change between two tries, and the call must still be known for the same.
      call_digest:
        services.authority.mode === "cloud" || lacksSecrets(call)
          ? services.digest(callText(original, draft.candidates !== undefined))
          : undefined,
      obstacle: obstacle && rules.protectProblem(call.capability, maskProblem(obstacle, rules.shield, known)),
      wait_ms: announcedWait(draft.options),
      token: lease.token,
      lease_ms: lease.lease_ms,
    };
    const ruling = await sendProposal(
      { authority: services.authority, rules, open: this.#open },
      proposal,
      draft,
    );
    if (ruling.error) throw new Refusal(ruling.error.code, ruling.error.message);
    const traveller = {
      request,
      original,
      known,
      rules,
      skill,
      waitMs: draft.options.waitMs,
      signal: runner.signal,
      witness,
    };
    return new Passage(services, this.#originals, traveller).follow(ruling, lease);
  }

  /** A call's hosted action stays open while its skill is removed, and a repeat must still find it. */
  async #passToHost(host: Host, draft: Draft, witness?: Witness): Promise<ActionResult | undefined> {
    const result = await host.pass(draft.call, draft.options, witness);
    const open = result ? undefined : this.#open.find(draft);
    return open?.hosted ? host.resume(open.actionId, draft.options, witness) : result;
  }

  /** The call behind this id, if the answer to its request was lost and it turns out to have opened no review. */
  #openedNothing(actionId: string, { action, error }: Ruling): UnansweredCall | undefined {
    const isSo = action ? action.expires_at === undefined : error?.code === "unknown_action";
    return isSo ? this.#open.unanswered.get(actionId) : undefined;
  }

  /** Under local policy, only the console knows of a hosted action. */
  #mayBeHosted({ action }: Ruling): boolean {
    return action ? action.request?.executor === "hosted" : this.#services.authority.mode === "local";
  }

  /** Takes up an action that another call, perhaps in another process, asked for. */
  async #takeUp(
    action: ActionView,
    request: ActionRequest,
    runner: Runner,
    manner: Pick<Traveller, "waitMs" | "worker" | "witness">,
  ): Promise<Passage> {
    const runsHere = request.executor === runner.executor;
    if (!runsHere && action.status === "approved") throw wrongExecutor(request.executor);
    const rules = await this.#services.authority.rules();
    const original =
      this.#originals.find(action.id) ?? (lacksSecrets(request.call) ? undefined : request.call);
    const known = original ? maskCall(original, rules.shield).known : [];
    const { capability } = request.call;
    const found = runsHere ? await runner.find(capability) : undefined;
    const skill = haveSameWords(found?.name ?? capability, capability) ? found : undefined;
    return new Passage(this.#services, this.#originals, {
      request,
      original,
      known,
      rules,
      skill,
      ...manner,
    });
  }

  /** A refusal about an existing action is only an answer: the action itself is unchanged. */
  async #about(actionId: string, work: () => Promise<ActionResult>): Promise<ActionResult> {
    const result = await work().catch((error: unknown) => {
      if (!isRefusal(error)) throw error;
      return this.#answer(actionId, { error: error.problem });
    });
    this.#open.note(result);
    return result;
  }

  #answer(actionId: string, { action, error }: Ruling): ActionResult {
    const services = this.#services;
    const ending = action
      ? recordedEnding(action, services.authority)
      : unchangedEnding(
          error ?? { code: "unknown_action", message: `There is no action ${actionId}.` },
          actionId,
        );
    return resultOf(ending, { services, actionId, action, request: action?.request });
  }
}
