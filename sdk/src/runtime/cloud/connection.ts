import { UNREACHABLE } from "../../core/gate/services.ts";
import { pause } from "../../core/gate/timing.ts";
import type { BatchRequest, BatchResponse, Command, Reply } from "../../core/protocol/commands.ts";
import { projectOfKey } from "../../core/protocol/keys.ts";
import { MAX_BODY_BYTES, MAX_COMMANDS } from "../../core/protocol/limits.ts";
import { Refusal, type Problem } from "../../core/refusal.ts";
import type { KnownPolicy } from "./known-policy.ts";
import type { CloudSettings } from "./options.ts";
import { Outbox } from "./outbox.ts";
import { Transport } from "./transport.ts";

/** The first retry is at once, for a kept-alive connection that the other end has just closed. */
const RETRY_PAUSES_MS = [0, 100, 300];
const LONGEST_BACKOFF_MS = 5_000;
/** A character takes up to three bytes, and a Pawprint may go along. */
const BATCH_CHARACTERS = MAX_BODY_BYTES / 8;

interface Asked {
  /** Empty to ask only for the published policy. */
  line: string;
  answer(reply: Reply): void;
}

export interface ConnectionOptions {
  settings: CloudSettings;
  agent: string;
  /** Under cloud policy: the agent's own Pawprint, and what it knows of the published one. */
  file?: { hash: string; source: string };
  known?: KnownPolicy;
}

/** Sends commands to the console in order, one request at a time, with all that are ready in each. */
export class Connection {
  readonly outbox: Outbox;
  readonly #options: ConnectionOptions;
  readonly #transport: Transport;
  readonly #asked: Asked[] = [];
  #pumping: Promise<void> | undefined;
  #backoff: NodeJS.Timeout | undefined;
  #failures = 0;
  #closed = false;
  readonly #project: string | undefined;
  #publicUrl: string;

  constructor(options: ConnectionOptions) {
    const { settings } = options;
    this.#options = options;
    this.#transport = new Transport(settings, { background: false });
    this.outbox = new Outbox(settings.spoolDir, (urgent) => {
      if (urgent || !this.#backoff) void this.#pump();
    });
    this.#project = projectOfKey(settings.apiKey);
    this.#publicUrl = settings.apiUrl;
    // Delivers what an earlier process left, even if this one never makes a call.
    void this.#pump();
  }

  /** Without a command, it only brings the known policy up to date. */
  ask(command?: Command): Promise<Reply> {
    return new Promise((answer) => {
      this.#asked.push({ line: command ? JSON.stringify(command) : "", answer });
      void this.#pump();
    });
  }

  readonly linkTo = (actionId?: string, page?: "reviews" | "receipts"): string | undefined =>
    actionId ? this.#project && `${this.#publicUrl}/p/${this.#project}/${page}/${actionId}` : this.#publicUrl;

  /** Tries once more to deliver everything. True if nothing is left. */
  async flush(): Promise<boolean> {
    await this.#pump();
    return this.outbox.parcels.length === 0;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.flush();
    clearTimeout(this.#backoff);
    this.#backoff = undefined;
    this.outbox.close();
    this.#transport.close();
  }

  #pump(): Promise<void> {
    return (this.#pumping ??= this.#drain());
  }

  async #drain(): Promise<void> {
    clearTimeout(this.#backoff);
    this.#backoff = undefined;
    let delivering = true;
    for (;;) {
      // Callers that were just answered get to add their outcomes and next calls to this batch.
      await new Promise(setImmediate);
      this.outbox.adopt();
      if (this.#asked.length === 0 && !(delivering && this.outbox.parcels.length > 0)) break;
      delivering = await this.#sendBatch();
    }
    this.#pumping = undefined;
    if (!delivering && !this.#closed) {
      const delay = Math.min(100 * 2 ** this.#failures, LONGEST_BACKOFF_MS);
      this.#backoff = setTimeout(() => void this.#pump(), delay).unref();
    }
  }

  async #sendBatch(): Promise<boolean> {
    const parcels = fitting(this.outbox.parcels, this.#asked.length > 0);
    const oversized = parcels.reduce((sum, { line }) => sum + line.length, 0) > BATCH_CHARACTERS;
    const asked = oversized ? [] : this.#asked.splice(0, fitting(this.#asked, parcels.length > 0).length);
    const lines = [...parcels, ...asked].map(({ line }) => line).filter((line) => line !== "");
    const result = await this.#deliver(lines, asked.length > 0);
    if (result instanceof Refusal) return this.#fail(result.problem, asked, lines.length);

    this.#failures = 0;
    this.#publicUrl = result.public_url ?? this.#publicUrl;
    this.#options.known?.confirm(result.policy);
    this.outbox.delivered(result.replies.slice(0, parcels.length));
    let next = parcels.length;
    for (const { line, answer } of asked) answer((line === "" ? undefined : result.replies[next++]) ?? {});
    return true;
  }

  #fail(problem: Problem, asked: Asked[], commands: number): boolean {
    // A lone record that is too large would otherwise hold up all that follow it.
    if (problem.code === "body_too_large" && commands === 1 && asked.length === 0) {
      this.outbox.delivered([{ error: problem }]);
      return true;
    }
    this.#failures++;
    this.outbox.failed(problem);
    this.#options.known?.doubt(problem);
    for (const { answer } of asked.length > 0 ? asked : this.#asked.splice(0)) answer({ error: problem });
    return false;
  }

  async #deliver(lines: string[], deciding: boolean): Promise<BatchResponse | Refusal> {
    const { settings, agent, file, known } = this.#options;
    const deadline = Date.now() + settings.timeoutMs;
    const head: Omit<BatchRequest, "commands"> = {
      agent,
      file: file && deciding ? { hash: file.hash } : undefined,
      policy_stamp: known?.stamp,
    };
    for (let retries = 0; ;) {
      try {
        const body = `${JSON.stringify(head).slice(0, -1)},"commands":[${lines.join(",")}]}`;
        const timeoutMs = Math.max(deadline - Date.now(), 1);
        const response = await this.#transport.post<BatchResponse>("/v1/agent/commands", body, { timeoutMs });
        if (response.replies?.length === lines.length) return response;
        return new Refusal(UNREACHABLE, `What answers at ${settings.apiUrl} is not a Pawly console.`);
      } catch (error) {
        const refusal = error as Refusal;
        if (refusal.code === "pawprint_unknown" && head.file !== file) {
          head.file = file;
          continue;
        }
        const wait = RETRY_PAUSES_MS[retries++];
        if (refusal.code !== UNREACHABLE || wait === undefined || Date.now() + wait >= deadline)
          return refusal;
        await pause(wait);
      }
    }
  }
}

/** The first items that fit a batch, or half of one if it is `shared`. Never none, however large the first. */
function fitting<Item extends { line: string }>(items: readonly Item[], shared: boolean): Item[] {
  const most = shared ? MAX_COMMANDS / 2 : MAX_COMMANDS;
  let characters = 0;
  const end = items.findIndex(
    ({ line }, index) => index >= most || ((characters += line.length) > BATCH_CHARACTERS / 2 && index > 0),
  );
  return items.slice(0, end === -1 ? undefined : end);
}
