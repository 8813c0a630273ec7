import type { Action, EventSource, Reservation } from "./action.ts";
import type { ActionEvent } from "./event.ts";
import type { Grant } from "./grant.ts";
import type { Digest, Identity } from "./identity.ts";

export interface KeyBinding {
  action_id: string;
  fingerprint: string;
}

/**
 * Where the transitions read and write: memory under local policy, and in the console the rows of one batch,
 * which are committed together. It is synchronous, so no two transitions interleave.
 */
export interface Book {
  readonly now: number;
  readonly source: EventSource;
  readonly digest: Digest;

  find(id: string): Action | undefined;
  /** The ids of the actions whose `twin` is this call's, oldest first. */
  findTwins(identity: Identity): readonly string[];
  save(action: Action, event?: ActionEvent): void;

  findKey(key: string): KeyBinding | undefined;
  bindKey(key: string, binding: KeyBinding): void;
  freeKeys(actionId: string): void;

  isPaused(agent: string): boolean;
  countPending(agent: string): number;
  /** The agent's grants that have time and uses left. */
  findGrants(agent: string): readonly Grant[];
  useGrant(grant: Grant): void;

  used(bucket: string, windowMs: number | undefined): number;
  charge(action: Action, reservation: Reservation): void;
  refund(action: Action, reservation: Reservation): void;
}
