import { isOpen, type Action, type Reservation } from "../../core/action/action.ts";
import type { Book, KeyBinding } from "../../core/action/book.ts";
import type { ActionEvent } from "../../core/action/event.ts";
import type { Identity } from "../../core/action/identity.ts";
import { sha256 } from "../crypto.ts";
import { KeyedActions } from "./keyed-actions.ts";
import { Tallies } from "./tallies.ts";

/** Between one and two generations of ended actions stay within reach of `resume`; more would slow every call. */
const GENERATION = 100;
/** How many endings are kept for a worker that has yet to hear of them. */
const MOST_UNTOLD = 10_000;
const NONE: readonly never[] = [];

export class MemoryBook implements Book {
  now = 0;
  readonly source = "agent";
  readonly digest = sha256;
  /** Without a reviewer, a pending action can never run, so it needn't be kept for ever. */
  keepsPending = false;
  /** An action with an idempotency key must be remembered, unless running it again is harmless. */
  readonly #keepsKeyed: boolean;
  readonly #kept = new Map<string, Action>();
  #recent = new Map<string, Action>();
  #older = new Map<string, Action>();
  readonly #keyed = new KeyedActions();
  readonly #keys = new Map<string, KeyBinding>();
  readonly #keysOf = new Map<string, string[]>();
  readonly #twins = new Map<string, Set<string>>();
  readonly tallies = new Tallies();
  /** The actions that are, or will be, due to a worker. */
  readonly due = new Set<string>();
  #events: ActionEvent[] = [];
  /** The requests that a reviewer may answer, oldest first. */
  readonly pending = new Set<string>();

  constructor(keepsKeyed: boolean) {
    this.#keepsKeyed = keepsKeyed;
  }

  /** The events saved since the last call. */
  takeEvents(): readonly ActionEvent[] {
    const events = this.#events;
    if (events.length === 0) return NONE;
    this.#events = [];
    return events;
  }

  find(id: string): Action | undefined {
    return this.#kept.get(id) ?? this.#recent.get(id) ?? this.#older.get(id) ?? this.#keyed.find(id);
  }

  findTwins(identity: Identity): readonly string[] {
    // With nothing to join, the call needn't be hashed at all.
    return this.#twins.size === 0 ? NONE : [...(this.#twins.get(identity.twin) ?? NONE)];
  }

  save(action: Action, event?: ActionEvent): void {
    const previous = this.find(action.id);
    if (previous && previous.twin !== action.twin) this.#dropTwin(previous);
    if (action.twin !== undefined) {
      this.#twins.set(action.twin, (this.#twins.get(action.twin) ?? new Set<string>()).add(action.id));
    }
    if (event) this.#events.push(event);
    if (action.due !== undefined) this.due.add(action.id);
    else if (previous?.due !== undefined) this.due.delete(action.id);
    if (action.status === "pending" && this.keepsPending) this.pending.add(action.id);
    else if (previous?.status === "pending") this.pending.delete(action.id);

    if (isOpen(action.status) && (action.status !== "pending" || this.keepsPending)) {
      this.#kept.set(action.id, action);
      return;
    }
    this.#kept.delete(action.id);
    this.#older.delete(action.id);
    this.#recent.set(action.id, action);
    if (this.#recent.size >= GENERATION) this.#forgetOlder();
  }

  findKey(key: string): KeyBinding | undefined {
    return this.#keys.get(key);
  }

  bindKey(key: string, binding: KeyBinding): void {
    this.#keys.set(key, binding);
    this.#keysOf.set(binding.action_id, [...(this.#keysOf.get(binding.action_id) ?? NONE), key]);
  }

  freeKeys(actionId: string): void {
    for (const key of this.#keysOf.get(actionId) ?? NONE)
      if (this.#keys.get(key)?.action_id === actionId) this.#keys.delete(key);
    this.#keysOf.delete(actionId);
  }

  /** The fingerprint for each key of an action that is open or has just ended. Undefined if it has no key. */
  fingerprintsOf(actionId: string): Record<string, string> | undefined {
    const keys = this.#keysOf.get(actionId);
    return keys && Object.fromEntries(keys.map((key) => [key, this.#keys.get(key)?.fingerprint ?? ""]));
  }

  isPaused(): boolean {
    return false;
  }

  countPending(): number {
    return this.pending.size;
  }

  findGrants(): readonly never[] {
    return NONE;
  }

  useGrant(): void {
    throw new Error("Only a console has grants.");
  }

  used(bucket: string, windowMs: number | undefined): number {
    return this.tallies.used(bucket, windowMs, this.now);
  }

  charge(_action: Action, reservation: Reservation): void {
    this.tallies.add(reservation.bucket, reservation);
  }

  refund(_action: Action, reservation: Reservation): void {
    this.tallies.remove(reservation.bucket, reservation);
  }

  #forgetOlder(): void {
    for (const action of this.#older.values()) {
      const standingRejection = action.status === "rejected" && action.twin !== undefined;
      const untold = this.due.has(action.id) && this.due.size <= MOST_UNTOLD;
      if (untold || standingRejection) {
        this.#kept.set(action.id, withoutArguments(action));
        continue;
      }
      // A request that no reviewer has is dropped with its key, so that asking again can lead somewhere.
      const keyed =
        action.status !== "pending" && (this.#keysOf.has(action.id) || this.#keyed.has(action.id));
      if (keyed && this.#keepsKeyed) {
        this.#keyed.keep({ ...withoutArguments(action), twin: undefined, due: undefined });
        this.#keysOf.delete(action.id);
      } else this.freeKeys(action.id);
      this.#dropTwin(action);
      this.due.delete(action.id);
    }
    this.#older = this.#recent;
    this.#recent = new Map();
  }

  #dropTwin({ id, twin }: Action): void {
    if (twin === undefined) return;
    const ids = this.#twins.get(twin);
    ids?.delete(id);
    if (ids?.size === 0) this.#twins.delete(twin);
  }
}

/** Arguments can be a megabyte each, and nothing reads them once the action can't run. */
function withoutArguments(action: Action): Action {
  const { request } = action.record;
  const record = { ...action.record, request: { ...request, call: { ...request.call, args: {} } } };
  return { ...action, record, working: undefined };
}
