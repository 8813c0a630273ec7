import { UNREACHABLE } from "../../core/gate/services.ts";
import { pause } from "../../core/gate/timing.ts";
import type { BatchRequest, BatchResponse, Command, Reply } from "../../core/protocol/commands.ts";
import { projectOfKey } from "../../core/protocol/keys.ts";
import { MAX_BODY_BYTES, MAX_COMMANDS } from "../../core/protocol/limits.ts";
import { Refusal, type Problem } from "../../core/refusal.ts";
import type { KnownPolicy } from "./known-policy.ts";
import type { CloudSettings } from "./options.ts";
import { Outbox } from "./outbox.ts";
import { BODY_REFUSED, Transport } from "./transport.ts";

/** The first retry is at once, for a kept-alive connection that the other end has just closed. */
const RETRY_PAUSES_MS = [0, 100, 300];
const LONGEST_BACKOFF_MS = 5_000;
/** A character takes up to three bytes, and a Pawprint may go along. */
const BATCH_CHARACTERS = MAX_BODY_BYTES / 8;
/** From this many callers on, they go in two groups: this process works for one while the console answers the other. */
const CROWD = 100;
const FEWEST_WHEN_SLOW = 32;

export interface Heard extends Reply {
  /** With an error: some try got no answer, so the console may have acted on it. */
  unanswered?: boolean;
}

interface Asked {
  /** Empty to ask only for the published policy. */
  line: string;
  answer(reply: Heard): void;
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
  readonly #afterBatch: ((delivering: boolean) => void)[] = [];
  #pumping: Promise<void> | undefined;
  #backoff: NodeJS.Timeout | undefined;
  #failures = 0;
  /** Whether a try of the latest batch got no answer. */
  #unanswered = false;
  #mostCommands = MAX_COMMANDS;
  #closed = false;
  /** Set from a reply until its callers hear it, when others are waiting: their request goes out first. */
  #overlapping = false;
  readonly #project: string | undefined;
  #publicUrl: string;

  constructor(options: ConnectionOptions) {
    const { settings } = options;
    this.#options = options;
    this.#transport = new Transport(settings, { background: false });
    this.outbox = new Outbox(settings, (urgent) => {
      if (urgent || !this.#backoff) void this.#pump();
    });
    this.#project = projectOfKey(settings.apiKey);
    this.#publicUrl = settings.apiUrl;
    // Delivers what an earlier process left, even if this one never makes a call.
    this.outbox.adopt();
    void this.#pump();
  }

  /** Without a command, it only brings the known policy up to date. */
  ask(command?: Command): Promise<Heard> {
    return new Promise((answer) => {
      this.#asked.push({ line: command ? JSON.stringify(command) : "", answer });
      void this.#pump();
    });
  }

  readonly linkTo = (actionId?: string, page?: "reviews" | "receipts"): string | undefined =>
    actionId ? this.#project && `${this.#publicUrl}/p/${this.#project}/${page}/${actionId}` : this.#publicUrl;

  /** Tries once more to deliver what waits now, whatever comes after. True if none of it is left. */
  async flush(): Promise<boolean> {
    const last = this.outbox.parcels.at(-1);
    while (last && this.outbox.parcels.includes(last)) {
      void this.#pump();
      if (!(await new Promise((resolve) => this.#afterBatch.push(resolve)))) return false;
    }
    return !this.outbox.hasSetAside;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#pump();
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
      if (!this.#overlapping) await new Promise(setImmediate);
      this.outbox.adopt();
      const tries = delivering || this.#afterBatch.length > 0;
      if (this.#asked.length === 0 && !(tries && this.outbox.parcels.length > 0)) break;
      delivering = await this.#sendBatch();
      for (const tell of this.#afterBatch.splice(0)) tell(delivering);
    }
    for (const tell of this.#afterBatch.splice(0)) tell(delivering);
    this.outbox.rest();
    this.#pumping = undefined;
    if (!delivering && !this.#closed) {
      const delay = Math.min(100 * 2 ** this.#failures, LONGEST_BACKOFF_MS);
      this.#backoff = setTimeout(() => void this.#pump(), delay).unref();
    }
  }

  async #sendBatch(): Promise<boolean> {
    // The records go first: a repeated call must find its first try's outcome there.
    const shared = this.#asked.length > 0 ? Math.ceil(this.#mostCommands / 2) : this.#mostCommands;
    const parcels = fitting(this.outbox.parcels, shared);
    const oversized = parcels.reduce((sum, { line }) => sum + line.length, 0) > BATCH_CHARACTERS;
    const waitingAtStart = this.#asked.length;
    const group = waitingAtStart >= CROWD && !this.#overlapping ? waitingAtStart / 2 : waitingAtStart;
    const asked = oversized ? [] : fitting(this.#asked, Math.min(group, this.#mostCommands - parcels.length));
    const lines = [...parcels, ...asked].map(({ line }) => line).filter((line) => line !== "");
    const began = Date.now();
    const result = await this.#deliver(lines, asked.length > 0);
    // A batch that the line or the console can't take in time would otherwise be sent again for ever.
    const slow = Date.now() - began > this.#options.settings.timeoutMs / 2;
    if (slow) this.#mostCommands = Math.max(Math.ceil(lines.length / 2), FEWEST_WHEN_SLOW);
    if (result instanceof Refusal) {
      if (result.code === BODY_REFUSED && lines.length > 0)
        return this.#isolate(result.problem, parcels.length, asked.length);
      return this.#fail(result.problem, waitingAtStart);
    }

    this.#asked.splice(0, asked.length);
    if (!slow) this.#mostCommands = Math.min(this.#mostCommands * 2, MAX_COMMANDS);
    this.#failures = 0;
    this.#publicUrl = result.public_url ?? this.#publicUrl;
    this.#options.known?.confirm(result.policy);
    this.outbox.delivered(result.replies.slice(0, parcels.length));
    const tell = (): void => {
      this.#overlapping = false;
      let next = parcels.length;
      for (const { line, answer } of asked) answer((line === "" ? undefined : result.replies[next++]) ?? {});
    };
    this.#overlapping = this.#asked.length >= CROWD / 2;
    if (this.#overlapping) setImmediate(tell);
    else tell();
    return true;
  }

  /** Halves the batch until the command that was refused stands alone, so that it holds up no other. */
  #isolate(problem: Problem, parcels: number, questions: number): boolean {
    if (parcels + questions > 1) this.#mostCommands = Math.ceil((parcels + questions) / 2);
    else if (parcels > 0) this.outbox.setAside(problem);
    else this.#asked.shift()?.answer({ error: problem });
    return true;
  }

  /** All who waited through this failure get it, whether or not they fitted the batch. */
  #fail(problem: Problem, waiting: number): boolean {
    this.#failures++;
    this.outbox.failed(problem);
    this.#options.known?.doubt(problem);
    for (const { answer } of this.#asked.splice(0, waiting))
      answer({ error: problem, unanswered: this.#unanswered });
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
    this.#unanswered = false;
    for (let retries = 0; ;) {
      try {
        const body = `${JSON.stringify(head).slice(0, -1)},"commands":[${lines.join(",")}]}`;
        const options = { timeoutMs: Math.max(deadline - Date.now(), 1), expected: "replies" };
        return await this.#transport.post<BatchResponse>("/v1/agent/commands", body, options);
      } catch (error) {
        const refusal = error as Refusal;
        if (refusal.code === "pawprint_unknown" && head.file !== file) {
          head.file = file;
          continue;
        }
        this.#unanswered ||= refusal.code === UNREACHABLE;
        const wait = RETRY_PAUSES_MS[retries++];
        if (refusal.code !== UNREACHABLE || wait === undefined || Date.now() + wait >= deadline)
          return refusal;
        await pause(wait);
      }
    }
  }
}

/** The first items that fit half a batch. The first one goes however large it is. */
function fitting<Item extends { line: string }>(items: readonly Item[], most: number): Item[] {
  let characters = 0;
  const end = items.findIndex(
    ({ line }, index) => index >= most || ((characters += line.length) > BATCH_CHARACTERS / 2 && index > 0),
  );
  return items.slice(0, end === -1 ? undefined : end);
}
