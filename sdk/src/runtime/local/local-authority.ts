import type { Action, ActionStatus } from "../../core/action/action.ts";
import { current } from "../../core/action/clock.ts";
import type { ActionEvent } from "../../core/action/event.ts";
import { Identity } from "../../core/action/identity.ts";
import { bucketOf } from "../../core/action/judge.ts";
import { obey, type Sender } from "../../core/action/obey.ts";
import type { Rules } from "../../core/action/rules.ts";
import { undoEvent } from "../../core/action/undo.ts";
import { offer } from "../../core/action/untold.ts";
import { fullViewOf, viewOf, type ActionView } from "../../core/action/view.ts";
import type { Alert } from "../../core/call.ts";
import {
  CLOSED,
  type Authority,
  type Journal,
  type Question,
  type Ruling,
  type WantedWork,
} from "../../core/gate/services.ts";
import { pause } from "../../core/gate/timing.ts";
import type { Command, HearCommand, Word } from "../../core/protocol/commands.ts";
import { attempt, Refusal } from "../../core/refusal.ts";
import { sha256 } from "../crypto.ts";
import { entryOf } from "../entry-of.ts";
import type { LocalReviewer } from "../review/reviewer.ts";
import { Waiters } from "../waiters.ts";
import { conductReview, type Transact } from "./conduct-review.ts";
import { durabilityOf } from "./durability.ts";
import type { MemoryBook } from "./memory-book.ts";
import type { Memory, Sharer } from "./memory.ts";
import type { Shared, SharedFile } from "./shared-file.ts";

export interface LocalAuthorityOptions {
  agent: string;
  rules(): Rules;
  journal: Journal;
  reviewer?: LocalReviewer;
  memory: Memory;
  linkTo?: Authority["linkTo"];
}

/** A look at memory costs nothing, so a local worker simply looks this often. */
const WORK_POLL_MS = 20;
const FILE_POLL_MS = 25;
const ONLY_KEYS: Shared = { keys: true, limits: undefined };
const LOCK_LOST: Alert = {
  level: "error",
  code: "audit_unavailable",
  message: "This process stalled while it held the audit file's lock, so its decision may be out of date.",
  action: "Make the call again.",
};
const NOTHING_TO_LET_GO = (): void => {};

/** Keeps actions in this process's memory. */
export class LocalAuthority implements Authority, Sharer {
  readonly mode = "local";
  readonly reviewWaitMs: number;
  /** A claim here can't outlive its holder, so it never lapses. */
  readonly leaseMs = Infinity;
  readonly linkTo: Authority["linkTo"];
  readonly #options: LocalAuthorityOptions;
  readonly #book: MemoryBook;
  readonly #sender: Sender;
  readonly waiters = new Waiters<ActionView>();
  #closed = false;

  constructor(options: LocalAuthorityOptions) {
    const { agent, rules, reviewer, memory } = options;
    this.#options = options;
    this.reviewWaitMs = reviewer ? Infinity : 0;
    this.linkTo = (id, page) => (page === "reviews" ? undefined : options.linkTo?.(id, page));
    this.#book = memory.book;
    memory.book.keepsPending ||= reviewer !== undefined;
    memory.users++;
    this.#sender = { agent, rules, identify: (proposal) => new Identity(agent, proposal, sha256) };
  }

  rules(): Rules {
    return this.#options.rules();
  }

  has(actionId: string): boolean {
    return this.#book.find(actionId) !== undefined;
  }

  used(bucket: string, windowMs: number | undefined): number {
    this.#options.memory.file?.read({ keys: false, limits: this.rules() });
    this.#book.now = Date.now();
    return this.#book.used(bucketOf(this.#book, this.#options.agent, bucket), windowMs);
  }

  ask(question: Question): Promise<Ruling> {
    if (this.#closed && "token" in question) return Promise.resolve({ error: CLOSED });
    const { file } = this.#options.memory;
    const shared = file && this.#sharedBy(file, question);
    return file && shared ? this.#askShared(file, shared, question) : this.#send(question);
  }

  hold(): () => void {
    return NOTHING_TO_LET_GO;
  }

  async tell(action: ActionView, word: Word): Promise<readonly Alert[]> {
    // A long session outlasts the book's memory of its first actions.
    if (word.op === "undo" && !this.has(action.id))
      return this.#options.journal.record([undoEvent(this.#options.agent, action, word.undo)]);
    return (await this.#send(word)).alerts ?? [];
  }

  async next(seen: ActionView, until: number, signal?: AbortSignal): Promise<ActionView | undefined> {
    const { file, waiting } = this.#options.memory;
    if (file?.keys.runsElsewhere(seen.id)) return this.#nextElsewhere(file, seen, until, signal);
    const action = this.#latest(seen.id);
    if (action && differs(action, seen)) return viewOf(action);
    // It may have been asked for through a Pawly with no reviewer.
    const canChange =
      seen.status === "running" || (action?.working !== undefined && this.askReviewer(seen.id));
    if (!canChange) return undefined;
    entryOf(waiting, seen.id, () => new Set()).add(this);
    const changed = await this.waiters.wait(seen, until, signal);
    if (!this.waiters.has(seen.id)) waiting.get(seen.id)?.delete(this);
    if (waiting.get(seen.id)?.size === 0) waiting.delete(seen.id);
    const latest = changed && this.#latest(seen.id);
    return latest && latest.id !== seen.id ? viewOf(latest) : changed;
  }

  isPaused(): boolean {
    return false;
  }

  awaitResumption(): Promise<boolean> {
    return Promise.resolve(true);
  }

  hear({ id }: ActionView, status: ActionStatus, by: HearCommand["by"]): Promise<unknown> {
    return this.#send({ op: "hear", action_id: id, status, by });
  }

  async collect({ skip, limit, wait }: WantedWork): Promise<ActionView[] | undefined> {
    if (this.#closed) return undefined;
    const due: ActionView[] = [];
    await this.#transact(({ book }) => {
      for (const id of this.#book.due) {
        const action = due.length < limit && !skip.includes(id) ? current(book, id) : undefined;
        if (action && offer(book, action)) due.push(fullViewOf(action));
      }
    });
    if (due.length === 0 && wait) await pause(WORK_POLL_MS);
    return due;
  }

  /** Its open reviews pass to another Pawly that waits for them. The rest nobody could resume. */
  async close(): Promise<void> {
    const { memory } = this.#options;
    this.#closed = true;
    for (const [id, { sharer }] of [...memory.hearings]) {
      if (sharer !== this) continue;
      this.#endHearing(id);
      if ([...(memory.waiting.get(id) ?? [])].some((other) => other !== this && other.askReviewer(id)))
        continue;
      // Nobody answered, so the same key may ask again, as after a restart.
      this.#book.freeKeys(id);
      await this.#send({ op: "cancel", action_id: id, note: "The agent closed before the review ended." });
    }
    this.waiters.dismiss();
    memory.users--;
  }

  #latest(actionId: string): Action | undefined {
    const { file } = this.#options.memory;
    return file ? file.keys.latest(actionId) : this.#book.find(actionId);
  }

  /** Undefined for a question that no other process has a bearing on, which then doesn't touch the file. */
  #sharedBy(file: SharedFile, question: Question): Shared | undefined {
    const { op, action_id: id } = question;
    const keys = op === "propose" ? question.idempotency_key !== undefined : file.keys.mayConcern(id);
    const request =
      op === "propose" ? question.request : op === "claim" && this.#book.find(id)?.record.request;
    const rules = this.rules();
    const limited =
      request && rules.policy.hasLimits && rules.policy.meters(request.call.capability).length > 0;
    return keys || limited ? { keys, limits: limited ? rules : undefined } : undefined;
  }

  async #askShared(file: SharedFile, shared: Shared, question: Question): Promise<Ruling> {
    const send = (): Promise<Ruling> =>
      this.#send({ ...question, action_id: file.keys.latest(question.action_id)?.id ?? question.action_id });
    try {
      if (!("token" in question)) {
        file.read(shared);
        return await send();
      }
      const { result, kept } = await file.decideAlone(shared, send);
      const ruling = await result;
      if (!kept) ruling.alerts = [...(ruling.alerts ?? []), LOCK_LOST];
      const elsewhere =
        ruling.action && file.keys.runsElsewhere(ruling.action.id) && this.#latest(ruling.action.id);
      return elsewhere ? { ...ruling, action: viewOf(elsewhere) } : ruling;
    } catch (error) {
      if (error instanceof Refusal) return { error: error.problem };
      throw error;
    }
  }

  async #nextElsewhere(
    file: SharedFile,
    seen: ActionView,
    until: number,
    signal?: AbortSignal,
  ): Promise<ActionView | undefined> {
    while (Date.now() < until && !signal?.aborted && !this.#closed) {
      await pause(Math.min(FILE_POLL_MS, until - Date.now()));
      if (attempt(() => file.read(ONLY_KEYS)) instanceof Refusal) break;
      const action = this.#latest(seen.id);
      if (action && differs(action, seen)) return viewOf(action);
    }
    return undefined;
  }

  async #send(command: Command): Promise<Ruling> {
    this.#book.now = Date.now();
    // A request that came through a Pawly with no reviewer has no timer, and must not count as waiting for ever.
    if (command.op === "propose")
      for (const id of this.#book.pending) if (current(this.#book, id)?.status === "pending") break;
    const ruling: Ruling = obey(this.#book, this.#sender, command);
    ruling.alerts = await this.#publish(this.#book.takeEvents());
    return ruling;
  }

  readonly #transact: Transact = (change) => {
    const { agent, rules, memory } = this.#options;
    // A review may have lost its key to another process. If the file can't be read, the claim says so.
    if (memory.file?.keys.inUse) attempt(() => memory.file?.read(ONLY_KEYS));
    this.#book.now = Date.now();
    change({ book: this.#book, agent, rules: rules() });
    return this.#publish(this.#book.takeEvents());
  };

  /** Records the events, then tells whoever waits on their actions. */
  async #publish(events: readonly ActionEvent[]): Promise<readonly Alert[]> {
    const { journal, rules, memory } = this.#options;
    if (memory.hearings.size > 0) for (const { action_id } of events) this.#endHearing(action_id);
    const alerts = await journal.record(memory.file?.linesOf(events) ?? events, durabilityOf(events, rules));
    for (const { action_id } of events) {
      const action = this.#book.find(action_id);
      for (const { waiters } of memory.waiting.get(action_id) ?? []) if (action) waiters.wake(viewOf(action));
      if (action?.status === "pending") this.askReviewer(action_id);
    }
    return alerts;
  }

  askReviewer(actionId: string): boolean {
    const { reviewer, memory } = this.#options;
    if (!reviewer || memory.hearings.has(actionId)) return reviewer !== undefined;
    const controller = new AbortController();
    memory.hearings.set(actionId, { sharer: this, controller });
    void this.#transact((bench) => {
      const action = current(bench.book, actionId);
      if (action?.status !== "pending" || !action.working) return;
      const { signal } = controller;
      void conductReview({
        reviewer,
        bench,
        action,
        working: action.working,
        transact: this.#transact,
        signal,
      });
    });
    return true;
  }

  #endHearing(actionId: string): void {
    const { hearings } = this.#options.memory;
    hearings.get(actionId)?.controller.abort();
    hearings.delete(actionId);
  }
}

/** An action that another process's death left in doubt has no new event, and so no new version. */
function differs(action: Action, seen: ActionView): boolean {
  return action.id !== seen.id || action.version !== seen.version || action.status !== seen.status;
}
