import { after } from "../core/gate/timing.ts";

export interface Versioned {
  id: string;
  version: number;
}

interface Waiter<Thing> {
  version: number;
  wake(thing: Thing | undefined): void;
}

/** The callers that wait for something to change. Their timers are what keeps the process alive. */
export class Waiters<Thing extends Versioned> {
  readonly #byId = new Map<string, Set<Waiter<Thing>>>();

  get size(): number {
    return this.#byId.size;
  }

  wait({ id, version }: Versioned, until: number, signal?: AbortSignal): Promise<Thing | undefined> {
    return new Promise((resolve) => {
      const waiters = this.#byId.get(id) ?? new Set();
      const giveUp = (): void => waiter.wake(undefined);
      const timer = after(until - Date.now(), giveUp);
      signal?.addEventListener("abort", giveUp);
      const waiter: Waiter<Thing> = {
        version,
        wake: (thing) => {
          clearTimeout(timer);
          signal?.removeEventListener("abort", giveUp);
          waiters.delete(waiter);
          if (waiters.size === 0) this.#byId.delete(id);
          resolve(thing);
        },
      };
      this.#byId.set(id, waiters.add(waiter));
    });
  }

  has(id: string): boolean {
    return this.#byId.has(id);
  }

  /** The oldest version that anyone waits on, for each thing. */
  *versions(): Generator<[string, number]> {
    for (const [id, waiters] of this.#byId) {
      yield [id, [...waiters].reduce((oldest, { version }) => Math.min(oldest, version), Infinity)];
    }
  }

  wake(thing: Thing): void {
    for (const waiter of this.#byId.get(thing.id) ?? []) {
      if (waiter.version < thing.version) waiter.wake(thing);
    }
  }

  dismiss(): void {
    for (const waiters of this.#byId.values()) for (const waiter of waiters) waiter.wake(undefined);
  }
}
