import type { GateRequest } from "../../core/gate/request.ts";
import type { ActionResult } from "../../core/gate/result.ts";
import type { Deed, Overseer, Witness } from "../../core/gate/witness.ts";
import { randomId } from "../crypto.ts";
import { sessions } from "./current.ts";
import { Visit, type Host, type RollbackEntry } from "./visit.ts";

/** Nested sessions share their deeds, and may roll back at the same time. */
const compensations = new WeakMap<Deed, Promise<RollbackEntry>>();

function compensate(deed: Deed, until = 0): Promise<RollbackEntry> {
  const compensation = compensations.get(deed) ?? undo(deed, until);
  compensations.set(deed, compensation);
  return compensation;
}

async function undo({ actionId, capability, status, undo }: Deed, until: number): Promise<RollbackEntry> {
  if (!undo) return { actionId, capability, status: status === "in_doubt" ? status : "no_undo" };
  // Outside every session, or the guarded calls that an undo makes would be refused, or undone in their turn.
  const error = await sessions.run(undefined, undo, until);
  return { actionId, capability, status: error ? "undo_failed" : "undone", ...(error && { error }) };
}

/** What one session has done. A call belongs to its own session and to each one around that. */
export class Transaction implements Overseer, Host {
  readonly runId: string;
  readonly givenRunId: string | undefined;
  readonly #context: object | undefined;
  /** This one, then those around it. */
  readonly #chain: Transaction[];
  #state: "open" | "committed" | "rolling_back" | "rolled_back" = "open";
  #visits: Visit[] = [];
  /** By action, in the order in which they ended. */
  readonly #deeds = new Map<string, Deed>();

  constructor(outer: Transaction | undefined, { runId, context }: { runId?: string; context?: object }) {
    const outerContext = outer && outer.#context;
    this.#chain = outer ? [this, ...outer.#chain] : [this];
    this.givenRunId = runId ?? outer?.givenRunId;
    this.runId = this.givenRunId ?? `ses_${randomId()}`;
    this.#context = context ? { ...outerContext, ...context } : outerContext;
  }

  /**
   * A run of its own keeps a call from joining its twin in another session, which that one might undo. But a
   * run scopes keys, so a made-up one would let a call with a key run once in each session.
   */
  adopt(request: GateRequest): GateRequest {
    const runId = request.runId ?? (request.idempotencyKey === undefined ? this.runId : this.givenRunId);
    return {
      ...request,
      runId,
      context: this.#context ? { ...this.#context, ...request.context } : request.context,
    };
  }

  track(enter: (witness: Witness) => Promise<ActionResult>): Promise<ActionResult> {
    const visit = new Visit(this, enter);
    for (const each of this.#chain) if (each.#state === "open") each.#visits.push(visit);
    return visit.result;
  }

  isRolledBack(): boolean {
    return this.#chain.some((each) => each.#state === "rolling_back" || each.#state === "rolled_back");
  }

  keep(deed: Deed): void {
    for (const each of this.#chain) {
      each.#deeds.delete(deed.actionId);
      if (deed.status === "failed" || each.#state === "committed") continue;
      // A skill that outlived its time limit can end after the rollback has passed it by.
      if (each.#state === "rolled_back") void compensate(deed);
      else each.#deeds.set(deed.actionId, deed);
    }
  }

  commit(): void {
    this.#state = "committed";
    this.#forget();
  }

  async rollBack(waitMs: number): Promise<RollbackEntry[]> {
    const until = Date.now() + waitMs;
    this.#state = "rolling_back";
    const ranHere = new Set(this.#visits.map(({ started }) => started));
    const entries = new Map<string, RollbackEntry>();
    for (const entry of await Promise.all(this.#visits.map((visit) => visit.stop())))
      if (entry && !ranHere.has(entry.actionId)) entries.set(entry.actionId, entry);

    this.#state = "rolled_back";
    const deeds = [...this.#deeds.values()].reverse();
    this.#forget();
    for (const deed of deeds) entries.set(deed.actionId, await compensate(deed, until));
    return [...entries.values()];
  }

  #forget(): void {
    this.#visits = [];
    this.#deeds.clear();
  }
}
