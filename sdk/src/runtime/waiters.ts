import type { ActionView } from "../core/action/view.ts";
import { after } from "../core/gate/timing.ts";

interface Waiter {
  version: number;
  wake(action: ActionView | undefined): void;
}

/** The callers that wait for an action to change. Their timers are what keeps the process alive. */
export class Waiters {
  readonly #byAction = new Map<string, Set<Waiter>>();

  get size(): number {
    return this.#byAction.size;
  }

  wait({ id, version }: ActionView, until: number): Promise<ActionView | undefined> {
    return new Promise((resolve) => {
      const waiters = this.#byAction.get(id) ?? new Set();
      const timer = after(until - Date.now(), () => waiter.wake(undefined));
      const waiter: Waiter = {
        version,
        wake: (action) => {
          clearTimeout(timer);
          waiters.delete(waiter);
          if (waiters.size === 0) this.#byAction.delete(id);
          resolve(action);
        },
      };
      this.#byAction.set(id, waiters.add(waiter));
    });
  }

  has(actionId: string): boolean {
    return this.#byAction.has(actionId);
  }

  /** The oldest version that anyone waits on, for each action. */
  *versions(): Generator<[string, number]> {
    for (const [id, waiters] of this.#byAction) {
      yield [id, [...waiters].reduce((oldest, { version }) => Math.min(oldest, version), Infinity)];
    }
  }

  wake(action: ActionView): void {
    for (const waiter of this.#byAction.get(action.id) ?? []) {
      if (waiter.version < action.version) waiter.wake(action);
    }
  }

  dismiss(): void {
    for (const waiters of this.#byAction.values()) for (const waiter of waiters) waiter.wake(undefined);
  }
}
