import type { ActionStatus } from "../../core/action/action.ts";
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
import { sha256 } from "../crypto.ts";
import { entryOf } from "../entry-of.ts";
import type { LocalReviewer } from "../review/reviewer.ts";
import { Waiters } from "../waiters.ts";
import { conductReview, type Transact } from "./conduct-review.ts";
import type { MemoryBook } from "./memory-book.ts";
import type { Memory, Sharer } from "./memory.ts";
import { restoreLimits } from "./restore-limits.ts";

export interface LocalAuthorityOptions {
  agent: string;
  rules(): Rules;
  journal: Journal;
  reviewer?: LocalReviewer;
  /** The audit file that holds what earlier processes used of the limits. */
  auditPath?: string;
  memory: Memory;
  linkTo?: Authority["linkTo"];
}

/** A look at memory costs nothing, so a local worker simply looks this often. */
const WORK_POLL_MS = 20;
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
    const { agent, auditPath, memory } = this.#options;
    const rules = this.#options.rules();
    const pawprint = rules.versions.file ?? "";
    // Again for each Pawprint, whose windows may reach further back than this process has kept.
    if (auditPath && rules.policy.hasLimits && !memory.restoredFor.has(pawprint)) {
      memory.book.forgetUsage();
      restoreLimits(memory.book, agent, auditPath, rules.policy.longestWindowMs);
      memory.restoredFor.add(pawprint);
    }
    return rules;
  }

  has(actionId: string): boolean {
    return this.#book.find(actionId) !== undefined;
  }

  used(bucket: string, windowMs: number | undefined): number {
    this.#book.now = Date.now();
    return this.#book.used(bucketOf(this.#book, this.#options.agent, bucket), windowMs);
  }

  ask(question: Question): Promise<Ruling> {
    return this.#closed && "token" in question ? Promise.resolve({ error: CLOSED }) : this.#send(question);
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
    const action = this.#book.find(seen.id);
    if (action && action.version !== seen.version) return viewOf(action);
    // It may have been asked for through a Pawly with no reviewer.
    const canChange =
      seen.status === "running" || (action?.working !== undefined && this.askReviewer(seen.id));
    if (!canChange) return undefined;
    const { waiting } = this.#options.memory;
    entryOf(waiting, seen.id, () => new Set()).add(this);
    const changed = await this.waiters.wait(seen, until, signal);
    if (!this.waiters.has(seen.id)) waiting.get(seen.id)?.delete(this);
    if (waiting.get(seen.id)?.size === 0) waiting.delete(seen.id);
    return changed;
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
      await this.#send({ op: "cancel", action_id: id, note: "The agent closed before the review ended." });
    }
    this.waiters.dismiss();
    memory.users--;
  }

  async #send(command: Command): Promise<Ruling> {
    this.#book.now = Date.now();
    const ruling: Ruling = obey(this.#book, this.#sender, command);
    ruling.alerts = await this.#publish(this.#book.takeEvents());
    return ruling;
  }

  readonly #transact: Transact = (change) => {
    const { agent, rules } = this.#options;
    this.#book.now = Date.now();
    change({ book: this.#book, agent, rules: rules() });
    return this.#publish(this.#book.takeEvents());
  };

  /** Records the events, then tells whoever waits on their actions. */
  async #publish(events: readonly ActionEvent[]): Promise<readonly Alert[]> {
    const { journal, rules, memory } = this.#options;
    if (memory.hearings.size > 0) for (const { action_id } of events) this.#endHearing(action_id);
    const later = events.every(
      ({ type, capability }) => type === "started" && rules().policy.isLocallyDecidable(capability),
    );
    const alerts = await journal.record(events, later);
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
