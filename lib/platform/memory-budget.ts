import { Refusal } from "@/sdk/src/core/refusal.ts";
import { weigh } from "./json-weight.ts";

const MEGABYTE = 2 ** 20;
/** Whoever comes while less than this is taken goes ahead, so a budget can be passed by one text's weight. */
const MOST_TAKEN = 48 * MEGABYTE;
/** What one project has admitted is worked through in one commit, while no other request is answered. */
const MOST_IN_A_COMMIT = 4 * MEGABYTE;
const MOST_WAITING_BY_ONE = 2_048 * MEGABYTE;
const PATIENCE_MS = 20_000;
/** From this weight on, a text waits apart from ordinary ones, so that it holds none of them up. */
const HEAVY = 2 * MEGABYTE;
/** An ordinary request takes many turns of the event loop, and would otherwise wait for a heavy one at each. */
const PAUSE_AFTER_HEAVY_MS = 50;
const WORST_WEIGHT_A_BYTE = 32;

/** Gives the memory back. Call it once. */
export type Release = () => void;

interface Waiter {
  weight: number;
  admit(release: Release): void;
}

interface Owner {
  taken: number;
  waitingWeight: number;
  waiting: Set<Waiter>;
}

/** Bounds the parsed JSON that is in memory at once. Owners take turns, and each has a share. */
export class MemoryBudget {
  readonly #owners = new Map<string, Owner>();
  readonly #share: number;
  #taken = 0;

  constructor(share = MOST_TAKEN / 2) {
    this.#share = share;
  }

  /** Resolves once there is room. It refuses as `rate_limited` when the wait is too long, unless it is `patient`. */
  take(ownerId: string, weight: number, { patient = false } = {}): Promise<Release> {
    const owner = this.#owners.get(ownerId) ?? { taken: 0, waitingWeight: 0, waiting: new Set() };
    this.#owners.set(ownerId, owner);
    if (owner.waiting.size === 0 && this.#hasRoom(owner))
      return Promise.resolve(this.#grant(ownerId, owner, weight));
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        clearTimeout(timer);
        owner.waiting.delete(waiter);
        owner.waitingWeight -= weight;
      };
      const giveUp = (): void => {
        leave();
        this.#dropIfIdle(ownerId, owner);
        reject(
          new Refusal("rate_limited", "The console is busy with other large requests. Try again shortly."),
        );
      };
      const waiter: Waiter = {
        weight,
        admit: (release) => {
          leave();
          resolve(release);
        },
      };
      const timer = patient ? undefined : setTimeout(giveUp, PATIENCE_MS).unref();
      owner.waiting.add(waiter);
      if ((owner.waitingWeight += weight) > MOST_WAITING_BY_ONE && !patient) giveUp();
    });
  }

  #hasRoom(owner: Owner): boolean {
    return this.#taken < MOST_TAKEN && owner.taken < this.#share;
  }

  #grant(ownerId: string, owner: Owner, weight: number): Release {
    this.#taken += weight;
    owner.taken += weight;
    return () => {
      this.#taken -= weight;
      owner.taken -= weight;
      // To the back of the line.
      this.#owners.delete(ownerId);
      this.#owners.set(ownerId, owner);
      this.#dropIfIdle(ownerId, owner);
      this.#admitWaiting();
    };
  }

  #admitWaiting(): void {
    for (const [ownerId, owner] of this.#owners) {
      for (const waiter of owner.waiting) {
        if (!this.#hasRoom(owner)) break;
        waiter.admit(this.#grant(ownerId, owner, waiter.weight));
      }
    }
  }

  #dropIfIdle(ownerId: string, owner: Owner): void {
    if (owner.taken === 0 && owner.waiting.size === 0) this.#owners.delete(ownerId);
  }
}

// These belong to the process, as its heap does.
const brief = { light: new MemoryBudget(MOST_IN_A_COMMIT), heavy: new MemoryBudget(MOST_IN_A_COMMIT) };
const held = { light: new MemoryBudget(), heavy: new MemoryBudget() };
const stored = new MemoryBudget();
const readers = new MemoryBudget();

/** A request that stays open has a budget apart, or it would keep calls waiting for as long. */
export async function roomForBody(
  ownerId: string,
  weight: number,
  { staysOpen = false, patient = false } = {},
): Promise<Release> {
  const budgets = staysOpen ? held : brief;
  if (weight < HEAVY) return budgets.light.take(ownerId, weight, { patient });
  const release = await budgets.heavy.take(ownerId, weight, { patient });
  // An import is patient, and takes its pieces one at a time as they arrive.
  return patient ? release : () => void setTimeout(release, PAUSE_AFTER_HEAVY_MS);
}

/** For work that keeps a stored action of this many bytes in memory while it reads more. */
export async function whileHolding<Result>(
  projectId: string,
  bytes: number,
  work: () => Promise<Result>,
): Promise<Result> {
  const weight = bytes * WORST_WEIGHT_A_BYTE;
  if (weight < HEAVY) return work();
  const release = await readers.take(projectId, weight);
  return work().finally(release);
}

/** How fast a reader is taken to be done with what it parsed: a page or an answer is made from it at once. */
const WEIGHT_A_MILLISECOND = MEGABYTE / 16;

/** Await it before parsing stored JSON for a reader. Many readers of large actions then take turns. */
export async function roomForStored(projectId: string, texts: readonly (string | null)[]): Promise<void> {
  if (texts.reduce((length, text) => length + (text?.length ?? 0), 0) < HEAVY / WORST_WEIGHT_A_BYTE) return;
  const weight = texts.reduce((sum, text) => sum + weigh(text ?? ""), 0);
  if (weight >= HEAVY) setTimeout(await stored.take(projectId, weight), weight / WEIGHT_A_MILLISECOND);
}
