import type { ActionView } from "../../core/action/view.ts";
import { RATE_LIMITED, UNREACHABLE } from "../../core/gate/services.ts";
import type { WatchRequest, WatchResponse } from "../../core/protocol/commands.ts";
import { MAX_HOLD_MS, MAX_WATCHED_ACTIONS } from "../../core/protocol/limits.ts";
import type { Refusal } from "../../core/refusal.ts";
import { Waiters, type Versioned } from "../waiters.ts";
import type { KnownPolicy } from "./known-policy.ts";
import type { CloudSettings } from "./options.ts";
import { Transport } from "./transport.ts";

/** How long after the last call the policy is still kept fresh. */
const IDLE_MS = 60_000;
const RETRY_MS = 400;
/** A request is left alone this long, or a stream of new waiters would never let one be answered. */
const SETTLE_MS = 1_000;
/** Beyond this many actions, a new request is work enough for the console to delay the claims that it woke. */
const MANY_ACTIONS = 50;
const CLAIMS_FIRST_MS = 15;

interface Held {
  seen: Map<string, number>;
  controller: AbortController;
  began: number;
}

/**
 * One held request, which the console answers when a waited-for action or the published policy changes. A
 * caller that starts to wait just after it was sent has a second one, for a second at most.
 */
export class Watcher {
  readonly #settings: CloudSettings;
  readonly #agent: string;
  readonly #known: KnownPolicy;
  readonly #transport: Transport;
  readonly #waiters = new Waiters<ActionView>();
  #main: Held | undefined;
  #newcomers: Held | undefined;
  #merge: NodeJS.Timeout | undefined;
  #usedAt = 0;
  #running = false;
  #closed = false;

  constructor(settings: CloudSettings, agent: string, known: KnownPolicy) {
    this.#settings = settings;
    this.#agent = agent;
    this.#known = known;
    this.#transport = new Transport(settings, { background: true });
  }

  get running(): boolean {
    return this.#running;
  }

  keepFresh(): void {
    this.#usedAt = Date.now();
    if (!this.#running && !this.#closed) void this.#watch();
  }

  async next(action: Versioned, until: number, signal: AbortSignal): Promise<ActionView | undefined> {
    const changed = this.#waiters.wait(action, until, signal);
    this.keepFresh();
    const main = this.#main;
    if (main) {
      const settlesIn = main.began + SETTLE_MS - Date.now();
      if (settlesIn <= 0) main.controller.abort();
      else this.#merge ??= setTimeout(() => main.controller.abort(), settlesIn).unref();
      if (settlesIn > 0) void this.#watchNewcomers(main);
    }
    return changed;
  }

  async nextPolicy(until: number, signal: AbortSignal): Promise<void> {
    this.keepFresh();
    await this.#known.waiters.wait({ id: this.#agent, version: this.#known.stamp ?? 0 }, until, signal);
  }

  close(): void {
    this.#closed = true;
    this.#main?.controller.abort();
    this.#transport.close();
  }

  async #watch(): Promise<void> {
    this.#running = true;
    await new Promise(setImmediate);
    while (!this.#closed && (this.#waiters.size > 0 || Date.now() - this.#usedAt < IDLE_MS)) {
      const failure = await this.#hold((this.#main = heldFor([...this.#waiters.versions()])));
      this.#main = undefined;
      this.#newcomers?.controller.abort();
      clearTimeout(this.#merge);
      this.#merge = undefined;
      if (failure) this.#known.doubt(failure.problem);
      // Asking again won't mend a refused key.
      if (failure && failure.code !== UNREACHABLE && failure.code !== RATE_LIMITED) {
        this.#waiters.dismiss();
        break;
      }
      const rest = failure ? RETRY_MS : this.#waiters.size > MANY_ACTIONS ? CLAIMS_FIRST_MS : 0;
      await new Promise((resolve) => (rest > 0 ? setTimeout(resolve, rest).unref() : setImmediate(resolve)));
    }
    this.#running = false;
  }

  /** A failure here is left to the main request, which takes these actions over. */
  async #watchNewcomers(main: Held): Promise<void> {
    this.#newcomers?.controller.abort();
    const held = (this.#newcomers = heldFor([]));
    for (;;) {
      await new Promise(setImmediate);
      if (held.controller.signal.aborted || this.#main !== main) return;
      held.seen = heldFor([...this.#waiters.versions()].filter(([id]) => !main.seen.has(id))).seen;
      if (held.seen.size === 0 || (await this.#hold(held))) return;
    }
  }

  /** Resolves once it is answered or aborted, to the failure if there is one. */
  async #hold({ seen, controller: { signal } }: Held): Promise<Refusal | undefined> {
    const request: WatchRequest = {
      agent: this.#agent,
      policy_stamp: this.#known.stamp,
      actions: Object.fromEntries(seen),
      hold_ms: MAX_HOLD_MS,
    };
    try {
      const options = { timeoutMs: MAX_HOLD_MS + this.#settings.timeoutMs, signal, expected: "actions" };
      const response = await this.#transport.post<WatchResponse>(
        "/v1/agent/watch",
        JSON.stringify(request),
        options,
      );
      for (const action of response.actions) this.#waiters.wake(action);
      this.#known.confirm(response.policy);
      return undefined;
    } catch (error) {
      return signal.aborted ? undefined : (error as Refusal);
    }
  }
}

function heldFor(versions: [string, number][]): Held {
  return {
    seen: new Map(versions.slice(0, MAX_WATCHED_ACTIONS)),
    controller: new AbortController(),
    began: Date.now(),
  };
}
