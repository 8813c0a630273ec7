import type { ActionView } from "../../core/action/view.ts";
import type { WantedWork } from "../../core/gate/services.ts";
import type { WorkRequest, WorkResponse } from "../../core/protocol/commands.ts";
import { MAX_HOLD_MS, MAX_WATCHED_ACTIONS, MAX_WORK } from "../../core/protocol/limits.ts";
import type { Connection } from "./connection.ts";
import type { CloudSettings } from "./options.ts";
import { Transport } from "./transport.ts";

const BUSY_HOLD_MS = 1_000;

/** Asks the console for what is due to `work()`. Its held request keeps a worker's process alive. */
export class Collector {
  readonly #settings: CloudSettings;
  readonly #agent: string;
  readonly #connection: Connection;
  readonly #transport: Transport;

  constructor(settings: CloudSettings, agent: string, connection: Connection) {
    this.#settings = settings;
    this.#agent = agent;
    this.#connection = connection;
    this.#transport = new Transport(settings, { background: false });
  }

  async collect({ skip, limit, wait, signal }: WantedWork): Promise<ActionView[]> {
    // Or it would be offered endings that this process has just heard.
    await this.#connection.flush();
    signal?.throwIfAborted();
    // What is skipped changes as skills end, so such a request is soon made afresh.
    const hold_ms = !wait ? 0 : skip.length > 0 ? BUSY_HOLD_MS : MAX_HOLD_MS;
    const request: WorkRequest = {
      agent: this.#agent,
      skip: skip.slice(0, MAX_WATCHED_ACTIONS),
      limit: Math.min(limit, MAX_WORK),
      hold_ms,
    };
    const options = { timeoutMs: hold_ms + this.#settings.timeoutMs, signal, expected: "actions" };
    return (await this.#transport.post<WorkResponse>("/v1/agent/work", JSON.stringify(request), options))
      .actions;
  }

  close(): void {
    this.#transport.close();
  }
}
