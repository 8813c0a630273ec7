import type { ActionView } from "../../core/action/view.ts";
import { UNREACHABLE } from "../../core/gate/services.ts";
import type { WatchRequest, WatchResponse } from "../../core/protocol/commands.ts";
import { MAX_HOLD_MS, MAX_WATCHED_ACTIONS } from "../../core/protocol/limits.ts";
import type { Refusal } from "../../core/refusal.ts";
import { Waiters } from "../waiters.ts";
import type { KnownPolicy } from "./known-policy.ts";
import type { CloudSettings } from "./options.ts";
import { RATE_LIMITED, Transport } from "./transport.ts";

/** How long after the last call the policy is still kept fresh. */
const IDLE_MS = 60_000;
const RETRY_MS = 400;

/** One held request, which the console answers when a waited-for action or the published Pawprint changes. */
export class Watcher {
  readonly #settings: CloudSettings;
  readonly #agent: string;
  readonly #known: KnownPolicy;
  readonly #transport: Transport;
  readonly #waiters = new Waiters<ActionView>();
  #request: AbortController | undefined;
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

  async next(action: ActionView, until: number): Promise<ActionView | undefined> {
    if (this.#closed) return undefined;
    const changed = this.#waiters.wait(action, until);
    // The request on its way doesn't name this action.
    this.#request?.abort();
    this.keepFresh();
    return changed;
  }

  /** False once closed. */
  async nextPolicy(until: number): Promise<boolean> {
    this.keepFresh();
    if (!this.#closed)
      await this.#known.waiters.wait({ id: this.#agent, version: this.#known.stamp ?? 0 }, until);
    return !this.#closed;
  }

  close(): void {
    this.#closed = true;
    this.#request?.abort();
    this.#waiters.dismiss();
    this.#known.waiters.dismiss();
    this.#transport.close();
  }

  async #watch(): Promise<void> {
    this.#running = true;
    while (!this.#closed && (this.#waiters.size > 0 || Date.now() - this.#usedAt < IDLE_MS)) {
      await new Promise(setImmediate);
      if (this.#closed || !(await this.#hold())) break;
    }
    this.#running = false;
  }

  /** False once the console has refused the key, which asking again won't mend. */
  async #hold(): Promise<boolean> {
    const { signal } = (this.#request = new AbortController());
    const request: WatchRequest = {
      agent: this.#agent,
      policy_stamp: this.#known.stamp,
      actions: Object.fromEntries([...this.#waiters.versions()].slice(0, MAX_WATCHED_ACTIONS)),
      hold_ms: MAX_HOLD_MS,
    };
    try {
      const options = { timeoutMs: MAX_HOLD_MS + this.#settings.timeoutMs, signal };
      const response = await this.#transport.post<WatchResponse>(
        "/v1/agent/watch",
        JSON.stringify(request),
        options,
      );
      this.#request = undefined;
      for (const action of response.actions) this.#waiters.wake(action);
      this.#known.confirm(response.policy);
      return true;
    } catch (error) {
      if (signal.aborted) return true;
      const { code = UNREACHABLE, message } = error as Partial<Refusal> & Error;
      this.#known.doubt({ code, message });
      if (code !== UNREACHABLE && code !== RATE_LIMITED) {
        this.#waiters.dismiss();
        return false;
      }
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS).unref());
      return true;
    }
  }
}
