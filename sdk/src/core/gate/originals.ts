import type { ActionView } from "../action/view.ts";
import type { Call } from "../call.ts";

/** The unmasked calls of actions that wait for review. Only the process that asked has their secrets. */
export class Originals {
  readonly #calls = new Map<string, { call: Call; expires: number }>();
  #sweepAtSize = 64;

  keep(action: ActionView, call: Call): void {
    this.#calls.set(action.id, { call, expires: Date.parse(action.expires_at ?? "") });
    if (this.#calls.size < this.#sweepAtSize) return;
    const now = Date.now();
    for (const [id, { expires }] of this.#calls) if (!(expires > now)) this.#calls.delete(id);
    this.#sweepAtSize = this.#calls.size * 2 + 64;
  }

  find(actionId: string): Call | undefined {
    return this.#calls.get(actionId)?.call;
  }

  forget(actionId: string): void {
    this.#calls.delete(actionId);
  }

  clear(): void {
    this.#calls.clear();
  }
}
