import type { ActionStatus } from "../../core/action/action.ts";
import type { Rules } from "../../core/action/rules.ts";
import type { ActionView } from "../../core/action/view.ts";
import type { Alert } from "../../core/call.ts";
import {
  BODY_REFUSED,
  CLOSED,
  UNEXPECTED_ANSWER,
  UNREACHABLE,
  type Authority,
  type Question,
  type Ruling,
  type WantedWork,
} from "../../core/gate/services.ts";
import type { HearCommand, Lease, Proposal, Word } from "../../core/protocol/commands.ts";
import { MAX_HOLD_MS } from "../../core/protocol/limits.ts";
import { Refusal } from "../../core/refusal.ts";
import type { AuditJournal } from "../audit/journal.ts";
import { newActionId } from "../crypto.ts";
import { LocalAuthority } from "../local/local-authority.ts";
import type { ConsoleClient } from "./console-client.ts";
import type { Leases } from "./leases.ts";
import { seenEvent, toldEvent } from "./mirror.ts";
import type { CloudSettings } from "./options.ts";
import { Waits } from "./waits.ts";

/** How long the last known policy still decides lookups while the console can't be reached. */
const OUTAGE_GRACE_MS = 5 * 60_000;
const FROM_A_PROXY = [BODY_REFUSED, UNEXPECTED_ANSWER];

export interface CloudAuthorityOptions {
  agent: string;
  settings: CloudSettings;
  client: ConsoleClient;
  journal: AuditJournal;
  leaseMs: number;
  /** Set for `whenUnreachable: "local"`; the rules stand in until the console has answered once. */
  fallback: { rules: Rules | undefined } | undefined;
}

/** The console keeps the actions, except those that the last known policy may decide here. */
export class CloudAuthority implements Authority {
  readonly mode = "cloud";
  readonly reviewWaitMs = 0;
  readonly leaseMs: number;
  readonly linkTo: Authority["linkTo"];
  readonly #options: CloudAuthorityOptions;
  readonly #client: ConsoleClient;
  readonly #waits = new Waits();
  readonly #leases: Leases;
  readonly #here: LocalAuthority;
  /** Of the actions that started with no review. */
  readonly #subjects = new WeakMap<ActionView, string>();
  #refreshing: Promise<Rules> | undefined;

  constructor(options: CloudAuthorityOptions) {
    const { agent, client, journal, leaseMs } = options;
    this.#options = options;
    this.leaseMs = leaseMs;
    this.linkTo = client.connection.linkTo;
    this.#client = client;
    this.#leases = client.leasesOf(leaseMs);
    this.#here = new LocalAuthority({
      agent,
      journal,
      rules: () => this.lastKnownRules(),
      memory: client.memory,
    });
  }

  lastKnownRules(): Rules {
    const { fallback } = this.#options;
    const { known } = this.#client;
    return known.stamp === undefined && fallback?.rules ? fallback.rules : known.rules();
  }

  rules(): Rules | Promise<Rules> {
    const { settings } = this.#options;
    const { known } = this.#client;
    // A held request is answered at least this often, so a longer silence means that this process was frozen.
    const trustedMs = known.failure ? OUTAGE_GRACE_MS : MAX_HOLD_MS + settings.timeoutMs;
    if (this.#client.watcher.running && known.ageMs < trustedMs) {
      this.#client.watcher.keepFresh();
      return known.rules();
    }
    return (this.#refreshing ??= this.#refresh().finally(() => (this.#refreshing = undefined)));
  }

  async ask(question: Question): Promise<Ruling> {
    if (this.#waits.closed && "token" in question) return { error: CLOSED };
    if (question.op === "propose" ? this.#isLookup(question) : this.#here.has(question.action_id)) {
      return this.#askHere(question);
    }
    const { connection } = this.#client;
    const full = "token" in question && connection.outbox.full;
    if (full) return { error: full };
    const subject = question.op === "propose" ? (question.idempotency_key ?? question.action_id) : undefined;
    const ruling = await this.#askConsole(question, subject);
    if (subject && ruling.granted && ruling.action) this.#subjects.set(ruling.action, subject);
    const { error: because, unanswered } = ruling;
    if (because && (unanswered || FROM_A_PROXY.includes(because.code)) && "token" in question) {
      // The console may have acted, and only its reply was lost or refused. A refusal is final, so it ends a review too.
      const { action_id, token } = question;
      await connection.outbox.post(
        { op: "abandon", action_id, token, because, keep_review: unanswered },
        unanswered ? "queued" : "delivered",
      );
    }
    if (ruling.error?.code === UNREACHABLE && question.op === "propose" && this.#mayFallBack(question))
      return this.#askHere({ ...question, action_id: newActionId() });
    if (ruling.action && this.#options.journal.hasSinks) ruling.alerts = await this.#mirror(question, ruling);
    return ruling;
  }

  hold(action: ActionView, { token }: Lease): () => void {
    return action.source === "console" ? this.#leases.hold(action.id, token) : this.#here.hold();
  }

  async tell(action: ActionView, word: Word): Promise<readonly Alert[]> {
    if (action.source !== "console") return this.#here.tell(action, word);
    const { agent, journal } = this.#options;
    const { connection, known } = this.#client;
    // The pause may be over by the time that this is delivered.
    if (word.op === "undo" && known.paused) word = { ...word, undo: { ...word.undo, during_pause: true } };
    // Only a repeat of its key can depend on a plain success. A failure may give back some of a limit.
    const plain = word.op === "finish" && word.outcome.status === "completed";
    const undelivered = await connection.outbox.post(
      word,
      "delivered",
      plain ? this.#subjects.get(action) : undefined,
    );
    const alerts = journal.hasSinks ? await journal.record([toldEvent(agent, action, word)]) : [];
    return undelivered ? [undelivered, ...alerts] : alerts;
  }

  async next(seen: ActionView, until: number, signal?: AbortSignal): Promise<ActionView | undefined> {
    if (this.#here.has(seen.id)) return this.#here.next(seen, until, signal);
    const { agent, journal } = this.#options;
    const { known } = this.#client;
    const action = await this.#waits.run((stop) => this.#client.watcher.next(seen, until, stop), signal);
    if (!action && known.failure && known.failure.code !== UNREACHABLE) {
      throw new Refusal(known.failure.code, known.failure.message);
    }
    if (action && seen.status === "pending" && action.status !== "pending" && action.status !== "running") {
      await journal.record([seenEvent(agent, this.#asRecorded(action))]);
    }
    return action;
  }

  isPaused(): boolean {
    return this.#client.known.paused;
  }

  async awaitResumption(until: number): Promise<boolean> {
    await this.#waits.run((stop) => this.#client.watcher.nextPolicy(this.isPaused() ? until : 0, stop));
    return !this.#waits.closed;
  }

  hear(action: ActionView, status: ActionStatus, by: HearCommand["by"]): Promise<unknown> {
    // Nothing that is decided here is ever reviewed, so only the console has endings to tell of.
    return this.#client.connection.outbox.post({ op: "hear", action_id: action.id, status, by }, "queued");
  }

  async collect(wanted: WantedWork): Promise<ActionView[] | undefined> {
    try {
      return await this.#waits.run(
        (signal) => this.#client.collector.collect({ ...wanted, signal }),
        wanted.signal,
      );
    } catch (error) {
      if (this.#waits.closed) return undefined;
      throw error;
    }
  }

  async close(): Promise<void> {
    this.#waits.close();
    await this.#here.close();
  }

  async #refresh(): Promise<Rules> {
    const { fallback } = this.#options;
    const { connection, known } = this.#client;
    const { error } = await connection.ask();
    const bearable = error?.code === UNREACHABLE && (fallback !== undefined || known.ageMs < OUTAGE_GRACE_MS);
    if (error && !bearable) throw new Refusal(error.code, error.message);
    this.#client.watcher.keepFresh();
    return this.lastKnownRules();
  }

  /** In an outage, a request for review waits for a sign of life, so that its failure is known to be final. */
  async #askConsole(question: Question, subject: string | undefined): Promise<Ruling> {
    const { connection, known } = this.#client;
    const error =
      known.failure && question.op === "propose" && !question.no_review && (await connection.ask()).error;
    return error ? { error } : connection.ask(question, subject);
  }

  /** A claim in this process can't lapse. */
  #askHere(question: Question): Promise<Ruling> {
    return this.#here.ask("token" in question ? { ...question, lease_ms: this.#here.leaseMs } : question);
  }

  #isLookup(proposal: Proposal): boolean {
    return (
      this.lastKnownRules().policy.isLocallyDecidable(proposal.request.call.capability) &&
      this.#allows(proposal)
    );
  }

  #mayFallBack(proposal: Proposal): boolean {
    if (!this.#options.fallback || proposal.idempotency_key !== undefined || !this.#allows(proposal))
      return false;
    return this.lastKnownRules().policy.charges(proposal.request.call, Date.now()).length === 0;
  }

  #allows({ request }: Proposal): boolean {
    if (this.#client.known.paused) return false;
    return this.lastKnownRules().policy.decide(request.call, Date.now()).decision === "allow";
  }

  async #mirror(question: Question, { action, granted }: Ruling): Promise<readonly Alert[]> {
    if (!action) return [];
    const opened = question.op === "propose" && action.id === question.action_id;
    const claimed =
      question.op === "claim" && (granted || action.status === "blocked" || action.status === "pending");
    if (!opened && !claimed && !(question.op === "cancel" && action.status === "cancelled")) return [];
    const { agent, journal } = this.#options;
    const request = opened ? this.lastKnownRules().protectRequest(question.request) : undefined;
    return journal.record([seenEvent(agent, this.#asRecorded(action), request)]);
  }

  /** An open action's edits are exact, which a record's may not be. */
  #asRecorded(action: ActionView): ActionView {
    if (!action.edits || !(action.status === "approved" || action.status === "running")) return action;
    return { ...action, edits: this.lastKnownRules().protectEdits(action.capability, action.edits) };
  }
}
