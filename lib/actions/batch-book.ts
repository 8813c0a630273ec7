import type { GrantDefinition } from "@/lib/grants/live-grants.ts";
import type { PolicyState } from "@/lib/pawprints/policy-state.ts";
import { sha256 } from "@/lib/platform/ids.ts";
import type { Action, Reservation } from "@/sdk/src/core/action/action.ts";
import type { Book, KeyBinding } from "@/sdk/src/core/action/book.ts";
import type { ActionEvent } from "@/sdk/src/core/action/event.ts";
import type { Grant } from "@/sdk/src/core/action/grant.ts";
import type { Digest, Identity } from "@/sdk/src/core/action/identity.ts";
import type { LazyReads } from "./lazy-reads.ts";
import type { Loaded } from "./load-batch.ts";
import { windowOf } from "./load-usage.ts";
import { waitOf } from "./review-row.ts";

export interface Use {
  bucket: string;
  at: number;
  amount: number;
}

export interface Changed {
  seq: number;
  action: Action;
  /** Its JSON, once it has been written. */
  state?: string;
}

/** Every hash includes the project, so that equal calls in two projects share no key, twin or limit. */
export function digestFor(projectId: string): Digest {
  return (text) => sha256(projectId + text);
}

/** The rows that one batch loaded, and the changes to them that are not yet written. */
export class BatchBook implements Book {
  readonly source = "console";
  readonly now: number;
  readonly digest: Digest;
  readonly loaded: Loaded;

  readonly changed = new Map<string, Changed>();
  readonly events: ActionEvent[] = [];
  /** Undefined for a key that was freed. */
  readonly changedKeys = new Map<string, KeyBinding | undefined>();
  readonly freedActions = new Set<string>();
  readonly charges: (Use & { seq: number })[] = [];
  readonly refunds: Use[] = [];
  readonly grantsMade: { action: Action; definition: GrantDefinition }[] = [];
  readonly grantUses = new Map<string, number>();

  readonly projectId: string;
  readonly #reads: LazyReads;
  readonly #newlyPending = new Map<string, number>();
  readonly #chargedNow = new Map<string, number>();
  readonly #twins = new Map<string, string[]>();

  constructor(projectId: string, loaded: Loaded, reads: LazyReads) {
    this.projectId = projectId;
    this.now = loaded.head.now;
    this.digest = digestFor(projectId);
    this.loaded = loaded;
    this.#reads = reads;
    for (const { action } of loaded.actions.values()) this.#indexTwin(action);
  }

  find(id: string): Action | undefined {
    return (this.changed.get(id) ?? this.loaded.actions.get(id))?.action;
  }

  findTwins({ twin }: Identity): readonly string[] {
    return this.#twins.get(twin) ?? [];
  }

  save(action: Action, event?: ActionEvent): void {
    if (event) this.events.push(event);
    const known = this.changed.get(action.id) ?? this.loaded.actions.get(action.id);
    if (!known) this.#indexTwin(action);
    const change = Number(waitOf(action) === "pending") - Number(waitOf(known?.action) === "pending");
    if (change !== 0)
      this.#newlyPending.set(action.agent, (this.#newlyPending.get(action.agent) ?? 0) + change);
    this.changed.set(action.id, { seq: known?.seq ?? this.#lastSeq, action, state: undefined });
  }

  findKey(key: string): KeyBinding | undefined {
    return this.changedKeys.has(key) ? this.changedKeys.get(key) : this.loaded.keys.get(key);
  }

  bindKey(key: string, binding: KeyBinding): void {
    this.changedKeys.set(key, binding);
  }

  freeKeys(actionId: string): void {
    this.freedActions.add(actionId);
    for (const key of [...this.loaded.keys.keys(), ...this.changedKeys.keys()]) {
      if (this.findKey(key)?.action_id === actionId) this.changedKeys.set(key, undefined);
    }
  }

  policyOf(agent: string): PolicyState {
    const state = this.loaded.policies.get(agent);
    if (!state) throw new Error(`The batch did not load the policy of ${agent}.`);
    return state;
  }

  isPaused(agent: string): boolean {
    return this.policyOf(agent).paused;
  }

  countPending(agent: string): number {
    return this.#reads.queue(agent).pending + (this.#newlyPending.get(agent) ?? 0);
  }

  findGrants(agent: string): readonly Grant[] {
    return this.#reads
      .queue(agent)
      .grants.filter(({ terms, usesLeft }) => usesLeft > (this.grantUses.get(terms.id) ?? 0));
  }

  useGrant({ terms }: Grant): void {
    this.grantUses.set(terms.id, (this.grantUses.get(terms.id) ?? 0) + 1);
  }

  used(bucket: string, windowMs: number | undefined): number {
    const window = windowOf(bucket, windowMs, this.now);
    const stored = this.#reads.usage(window);
    const refunded = this.refunds.filter((use) => use.bucket === bucket && use.at > window.since);
    return refunded.reduce((sum, { amount }) => sum - amount, stored + (this.#chargedNow.get(bucket) ?? 0));
  }

  charge(_action: Action, { bucket, amount, at }: Reservation): void {
    this.charges.push({ bucket, at, amount, seq: this.#lastSeq });
    this.#chargedNow.set(bucket, (this.#chargedNow.get(bucket) ?? 0) + amount);
  }

  refund({ source }: Action, { bucket, amount, at }: Reservation): void {
    // What an agent only reported was never charged here.
    if (source === this.source) this.refunds.push({ bucket, at, amount });
  }

  get #lastSeq(): number {
    return this.loaded.head.size + this.events.length;
  }

  #indexTwin({ id, twin }: Action): void {
    if (twin === undefined) return;
    const ids = this.#twins.get(twin);
    if (ids) ids.push(id);
    else this.#twins.set(twin, [id]);
  }
}
