import type { ActionStatus } from "../../core/action/action.ts";
import type { ActionView } from "../../core/action/view.ts";
import type { ActionResult } from "../../core/gate/result.ts";
import type { Deed, Withdrawal, Witness } from "../../core/gate/witness.ts";
import type { Problem } from "../../core/refusal.ts";

/** What a rollback did about one action. */
export interface RollbackEntry {
  actionId: string;
  capability: string;
  /**
   * `no_undo`: it completed, and its skill has none. `in_doubt`: its outcome is unknown, so it was left alone.
   * `cancelled`: it was in review. `held`: it could not be cancelled, and may still run.
   * `ran_elsewhere`: it was approved, and a worker or another caller started it.
   */
  status: "undone" | "undo_failed" | "no_undo" | "in_doubt" | "cancelled" | "held" | "ran_elsewhere";
  error?: Problem;
}

const ROLLED_BACK: Problem = {
  code: "session_rolled_back",
  message: "This call's session was rolled back, so it did not run.",
};

const STARTED: readonly ActionStatus[] = ["running", "completed", "failed", "in_doubt"];

/** The part of a session that its calls report to. */
export interface Host {
  isRolledBack(): boolean;
  keep(deed: Deed): void;
}

/** One call of a session, on its way through the gate. */
export class Visit implements Witness {
  readonly result: Promise<ActionResult>;
  /** The action whose skill this call started. */
  started: string | undefined;
  readonly #host: Host;
  #review: { action: Pick<ActionView, "id" | "capability">; withdraw(): Promise<Withdrawal> } | undefined;
  #onReview: (() => void) | undefined;
  #stopping: Promise<RollbackEntry | undefined> | undefined;

  constructor(host: Host, enter: (witness: Witness) => Promise<ActionResult>) {
    this.#host = host;
    this.result = enter(this);
  }

  obstacle(): Problem | undefined {
    return this.#host.isRolledBack() ? ROLLED_BACK : undefined;
  }

  waits(action: Pick<ActionView, "id" | "capability">, withdraw: () => Promise<Withdrawal>): void {
    this.#review = { action, withdraw };
    this.#onReview?.();
    // A call that began after the rollback can still join an earlier request.
    if (this.obstacle()) void this.stop();
  }

  starts(actionId: string): void {
    this.started = actionId;
  }

  ran(deed: Deed): void {
    this.#host.keep(deed);
  }

  /** Resolves once the call can change nothing more: its skill has ended, or its review is withdrawn. */
  stop(): Promise<RollbackEntry | undefined> {
    return (this.#stopping ??= this.#stop());
  }

  async #stop(): Promise<RollbackEntry | undefined> {
    const ended = this.result.catch(() => undefined);
    if (this.started) return void (await ended);
    if (!this.#review)
      await Promise.race([ended, new Promise<void>((resolve) => (this.#onReview = resolve))]);
    if (!this.#review) return undefined;

    const { id: actionId, capability } = this.#review.action;
    const status = await this.#review.withdraw();
    if (status === "cancelled" || status === "held") return { actionId, capability, status };
    // The claim may be this call's own, which the gate now gives back and withdraws.
    const result = status === "running" ? await ended : undefined;
    if (result?.error?.code === ROLLED_BACK.code)
      return { actionId, capability, status: result.status === "held" ? "held" : "cancelled" };
    return STARTED.includes(status) ? { actionId, capability, status: "ran_elsewhere" } : undefined;
  }
}
