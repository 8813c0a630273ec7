import { hostname } from "node:os";
import { awaitsClaim, isOpen, type Action, type ActionStatus } from "../../core/action/action.ts";
import type { KeyBinding } from "../../core/action/book.ts";
import { applyEvent, type ActionEvent } from "../../core/action/event.ts";
import { cancel } from "../../core/action/finish.ts";
import { FileTail } from "../audit/file-tail.ts";
import { actionIdOf, localEventOf } from "../audit/read-events.ts";
import { processIsGone } from "../process-is-gone.ts";
import { bareRecord } from "./keyed-actions.ts";
import type { MemoryBook } from "./memory-book.ts";

/** What a line of the audit file adds to an event, once an action with a key has started or ended. */
interface Idempotency {
  /** The hash of each key, with the hash of the call that a repeat must match. */
  keys: Record<string, string>;
  host: string;
  pid: number;
}

type KeyedEvent = ActionEvent & { idempotency?: Idempotency };

/** A start that has had no outcome for this long is in doubt, even if its process seems to live. */
const SILENCE_MS = 60 * 60_000;
const STARTED: readonly ActionStatus[] = ["running", "released", "in_doubt", "completed", "failed"];
const SUPERSEDED = "Another process settled a call with the same idempotency key first.";

/**
 * Adds to the book the keys that other processes used, as the audit file tells it. A review belongs to its own
 * process and may die with it, so a key goes to the first action that starts or ends, not to the first that asks.
 */
export class SharedKeys {
  /** Whether any call has needed the keys yet. */
  inUse = false;
  readonly #book: MemoryBook;
  readonly #agent: string;
  readonly #tail: FileTail;
  readonly #host = hostname();
  /** The process of each action that runs elsewhere. */
  readonly #runners = new Map<string, Idempotency>();
  /** For a review here whose key went to the same call elsewhere, the id of that action. */
  readonly #successors = new Map<string, string>();
  /** A second start under one key. One of the two lost the lock, and will take its start back. */
  readonly #rivals = new Map<string, KeyBinding>();

  constructor(book: MemoryBook, agent: string, path: string) {
    this.#book = book;
    this.#agent = agent;
    this.#tail = new FileTail(path, 0, (text) => this.#take(text));
  }

  read(): void {
    this.inUse = true;
    this.#book.now = Date.now();
    this.#tail.read();
    for (const [key, rival] of this.#rivals) {
      if (this.#holderOf(key)?.status === "running") continue;
      this.#rivals.delete(key);
      if (this.#hasStarted(rival.action_id)) this.#bind(key, rival);
    }
  }

  /** The event as the file should have it. */
  lineOf(event: ActionEvent): KeyedEvent {
    const keys = awaitsClaim(event.status) ? undefined : this.#book.fingerprintsOf(event.action_id);
    return keys ? { ...event, idempotency: { keys, host: this.#host, pid: process.pid } } : event;
  }

  /** Whether the file can have news of this action. */
  mayConcern(id: string): boolean {
    return !this.#book.find(id) || this.#book.fingerprintsOf(id) !== undefined || this.#successors.has(id);
  }

  runsElsewhere(actionId: string): boolean {
    return this.#runners.has(actionId);
  }

  /** The action that answers for this id. One whose process has died is in doubt. */
  latest(actionId: string): Action | undefined {
    const id = this.#successors.get(actionId) ?? actionId;
    const [action, runner] = [this.#book.find(id), this.#runners.get(id)];
    if (!action || !runner || !this.#isSilent(action, runner)) return action;
    // It may have written its outcome just before it ended.
    this.read();
    if (this.#runners.delete(id)) this.#book.save({ ...action, status: "in_doubt" });
    return this.#book.find(id);
  }

  #isSilent({ updated_at }: Action, { host, pid }: Idempotency): boolean {
    const ageMs = Date.now() - Date.parse(updated_at);
    if (ageMs > SILENCE_MS) return true;
    if (host !== this.#host) return false;
    // A restarted container gives its process the same id again.
    return pid === process.pid ? ageMs > process.uptime() * 1000 : processIsGone(pid);
  }

  #take(text: string): void {
    const book = this.#book;
    if (!text.includes('"idempotency":') && !this.#mayFollowKey(text)) return;
    const event: KeyedEvent | undefined = localEventOf(text, this.#agent);
    if (!event) return;
    const { action_id: id, idempotency } = event;
    const known = book.find(id);
    // This process's own lines are never ahead of its book.
    if (known ? known.version >= event.version : !idempotency?.keys) return;

    const data = { ...bareRecord(event.capability), ...known?.record, ...event.data, expires_at: undefined };
    // Only the process that holds an approval can use it.
    const status = event.status === "approved" ? "pending" : event.status;
    book.save(applyEvent(known, { ...event, status, data }));
    if (status === "running" && idempotency) this.#runners.set(id, idempotency);
    else this.#runners.delete(id);
    if (event.type === "not_started") book.freeKeys(id);
    for (const [key, fingerprint] of Object.entries(idempotency?.keys ?? {}))
      this.#bind(key, { action_id: id, fingerprint });
  }

  /** The later events of an action may come without its keys: a start that is taken back, or an undo. */
  #mayFollowKey(text: string): boolean {
    return /"type":\s*"(not_started|undo)/.test(text) && this.#book.find(actionIdOf(text)) !== undefined;
  }

  #bind(key: string, binding: KeyBinding): void {
    const book = this.#book;
    const holder = this.#holderOf(key);
    if (holder?.id === binding.action_id) return;
    if (holder && awaitsClaim(holder.status)) {
      if (book.findKey(key)?.fingerprint === binding.fingerprint)
        this.#successors.set(holder.id, binding.action_id);
      book.freeKeys(holder.id);
      cancel(book, holder, SUPERSEDED);
    } else if (holder && this.#hasStarted(holder.id)) {
      if (isOpen(holder.status)) this.#rivals.set(key, binding);
      return;
    } else if (holder && !this.#hasStarted(binding.action_id)) return;
    book.bindKey(key, binding);
  }

  #holderOf(key: string): Action | undefined {
    const binding = this.#book.findKey(key);
    return binding && this.#book.find(binding.action_id);
  }

  #hasStarted(actionId: string): boolean {
    return STARTED.some((status) => status === this.#book.find(actionId)?.status);
  }
}
