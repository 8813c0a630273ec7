import type { Connection } from "./connection.ts";

/** Renews the claims of the skills that are running, often enough that two renewals can be lost. */
export class Leases {
  readonly #connection: Connection;
  readonly #leaseMs: number;
  readonly #tokens = new Map<string, string>();
  #timer: NodeJS.Timeout | undefined;

  constructor(connection: Connection, leaseMs: number) {
    this.#connection = connection;
    this.#leaseMs = leaseMs;
  }

  hold(actionId: string, token: string): () => void {
    this.#tokens.set(actionId, token);
    this.#timer ??= setInterval(() => this.#renew(), this.#leaseMs / 4).unref();
    return () => this.#tokens.delete(actionId);
  }

  #renew(): void {
    for (const [action_id, token] of this.#tokens)
      void this.#connection.ask({ op: "renew", action_id, token });
    if (this.#tokens.size > 0) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
  }
}
