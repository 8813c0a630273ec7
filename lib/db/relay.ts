import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { sha256 } from "@/lib/platform/ids.ts";
import { clientConfig } from "./connection-url.ts";
import type { Schema } from "./schema.ts";
import type { Signals } from "./signals.ts";
import { watchConnection } from "./watch-connection.ts";

/** A notification holds under 8,000 bytes, and a topic about 110. */
const TOPICS_PER_NOTIFICATION = 60;
/** Notifying commits are serialised across the server, so a busy instance sends few and full ones. */
const SPACING_MS = 5;
const RECONNECT_MS = 500;
/** A connection that only listens would never find out that it has died. */
const HEARTBEAT_MS = 2_000;

/** Carries signals between the instances of one installation. */
export class Relay {
  readonly #url: string;
  readonly #schema: Schema;
  readonly #channel: string;
  readonly #signals: Signals;
  readonly #unsent = new Set<string>();
  #client: pg.Client | undefined;
  #sending = false;
  #closed = false;

  constructor(url: string, schema: Schema, signals: Signals) {
    this.#url = url;
    this.#schema = schema;
    // Channels belong to the whole database, and their names hold only 63 bytes.
    this.#channel = `pawly_${sha256(schema.name).slice(0, 16)}`;
    this.#signals = signals;
    signals.relay = (topics) => {
      for (const topic of topics) this.#unsent.add(topic);
      void this.#send();
    };
  }

  /** LISTEN needs a connection of its own. */
  async connect(): Promise<void> {
    if (this.#closed) return;
    const client = new pg.Client(clientConfig(this.#url));
    // Each failure also ends the client, and the end is what reconnects.
    client.on("error", () => {});
    try {
      await client.connect();
      await watchConnection(client, clientConfig(this.#url), this.#schema);
      const { rows } = await client.query<{ pid: number }>("SELECT pg_backend_pid() AS pid");
      client.on("notification", ({ processId, payload }) => {
        if (processId !== rows[0]?.pid && payload) this.#signals.wake(payload.split(" "));
      });
      await client.query(`LISTEN ${this.#channel}`);
    } catch {
      void client.end();
      return this.#reconnectSoon();
    }
    if (this.#closed) return client.end();
    const heartbeat = setInterval(() => void this.#send(true), HEARTBEAT_MS).unref();
    client.once("end", () => {
      clearInterval(heartbeat);
      this.#reconnectSoon();
    });
    this.#client = client;
    this.#signals.wake();
    void this.#send();
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#client?.end();
  }

  #reconnectSoon(): void {
    this.#client = undefined;
    if (!this.#closed) setTimeout(() => void this.connect(), RECONNECT_MS).unref();
  }

  async #send(heartbeat = false): Promise<void> {
    if (this.#sending) return;
    this.#sending = true;
    if (heartbeat) await this.#client?.query("SELECT").catch(() => {});
    while (this.#client && !this.#closed && this.#unsent.size > 0) {
      const topics = [...this.#unsent];
      this.#unsent.clear();
      const payloads = Array.from(
        { length: Math.ceil(topics.length / TOPICS_PER_NOTIFICATION) },
        (_, index) =>
          topics.slice(index * TOPICS_PER_NOTIFICATION, (index + 1) * TOPICS_PER_NOTIFICATION).join(" "),
      );
      await this.#client
        .query("SELECT pg_notify($1, payload) FROM unnest($2::text[]) AS payload", [this.#channel, payloads])
        .catch(() => topics.forEach((topic) => this.#unsent.add(topic)));
      await sleep(SPACING_MS);
    }
    this.#sending = false;
  }
}
