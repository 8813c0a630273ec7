import { BODY_REFUSED, RATE_LIMITED, UNREACHABLE, type Ruling } from "../../core/gate/services.ts";
import { pause } from "../../core/gate/timing.ts";
import type { BatchRequest, BatchResponse, Command } from "../../core/protocol/commands.ts";
import { projectOfKey } from "../../core/protocol/keys.ts";
import { MAX_COMMANDS } from "../../core/protocol/limits.ts";
import { Refusal, type Problem } from "../../core/refusal.ts";
import { areIndependent, callersOf, commandsOf, packBatch, type Asked, type Batch } from "./batch.ts";
import type { KnownPolicy } from "./known-policy.ts";
import type { CloudSettings } from "./options.ts";
import { LONGEST_BACKOFF_MS, Outbox } from "./outbox.ts";
import { Transport, Unanswered } from "./transport.ts";

/** The first retry is at once, for a kept-alive connection that the other end has just closed. */
const RETRY_PAUSES_MS = [0, 100, 300];
/** From this many callers on, they go in two groups: this process works for one while the console answers the other. */
const CROWD = 100;
const FEWEST_WHEN_SLOW = 32;

interface Delivery {
  result: BatchResponse | Refusal;
  slow: boolean;
}

interface Sent extends Batch {
  size: number;
  /** The last of those who were left waiting. */
  waitingUpTo: Asked | undefined;
  delivery: Promise<Delivery>;
}

export interface ConnectionOptions {
  settings: CloudSettings;
  agent: string;
  /** Under cloud policy: the agent's own Pawprint, and what it knows of the published one. */
  file?: { hash: string; source: string };
  known?: KnownPolicy;
}

/** Sends commands to the console in order, with all that are ready in each request. */
export class Connection {
  readonly outbox: Outbox;
  readonly #options: ConnectionOptions;
  readonly #transport: Transport;
  readonly #asked: Asked[] = [];
  readonly #afterBatch: ((delivering: boolean) => void)[] = [];
  #pumping: Promise<void> | undefined;
  #backoff: NodeJS.Timeout | undefined;
  #failures = 0;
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
  ask(command?: Command, subject?: string): Promise<Ruling> {
    return new Promise((resolve) => {
      const asked: Asked = {
        line: command ? JSON.stringify(command) : "",
        subject,
        answer: (ruling) => resolve(ruling.error ? { ...ruling, unanswered: asked.unanswered } : ruling),
      };
      this.#asked.push(asked);
      void this.#pump();
    });
  }

  readonly linkTo = (actionId?: string, page?: "reviews" | "receipts"): string | undefined =>
    actionId ? this.#project && `${this.#publicUrl}/p/${this.#project}/${page}/${actionId}` : this.#publicUrl;

  /** Tries once more to deliver what waits now, whatever comes after. True if none of it is left. */
  async flush(): Promise<boolean> {
    this.outbox.restoreAll();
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
    let sent: Sent | undefined;
    for (;;) {
      if (!sent) {
        // Callers that were just answered get to add their outcomes and next calls to this batch.
        if (!this.#overlapping) await new Promise(setImmediate);
        this.outbox.adopt();
        const tries = delivering || this.#afterBatch.length > 0 || this.outbox.awaited > 0;
        if (this.#asked.length === 0 && !(tries && this.outbox.parcels.length > 0)) break;
        sent = this.#sendFirst();
      }
      const beside: Sent | undefined = await this.#sendBeside(sent);
      delivering = this.#settle(sent, await sent.delivery, beside);
      sent = beside;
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

  #sendFirst(): Sent {
    const { parcels } = this.outbox;
    const behind = this.#waiting >= CROWD && !this.#overlapping ? Math.ceil(this.#waiting / 2) : 0;
    // The second group is taken from the end, so that records still go before calls.
    const asked = this.#asked.slice(0, Math.max(this.#asked.length - behind, 0));
    const recordsBehind = behind - this.#asked.length;
    const records = recordsBehind > 0 ? parcels.slice(0, -recordsBehind) : parcels;
    return this.#send(packBatch(records, asked, this.#mostCommands));
  }

  /** The callers whose question is yet to be sent, or whose outcome is yet to be delivered. */
  get #waiting(): number {
    return this.#asked.length + this.outbox.awaited;
  }

  /** While all goes well, a crowd's other group doesn't wait for this one's answer. Requests can overtake each other. */
  async #sendBeside(ahead: Batch): Promise<Sent | undefined> {
    const well = this.#failures === 0 && this.#mostCommands === MAX_COMMANDS;
    if (!well || this.outbox.adoptionIsDue || callersOf(ahead) < CROWD / 2) return undefined;
    await new Promise(setImmediate);
    const behind = this.outbox.parcels.slice(ahead.parcels.length);
    const batch = packBatch(behind, this.#asked, MAX_COMMANDS);
    return callersOf(batch) >= CROWD / 2 && areIndependent(ahead, batch) ? this.#send(batch) : undefined;
  }

  #send(batch: Batch): Sent {
    this.#asked.splice(0, batch.asked.length);
    const lines = commandsOf(batch).flatMap(({ line }) => line || []);
    const delivery = this.#deliver(lines, batch.asked);
    return { ...batch, size: lines.length, waitingUpTo: this.#asked.at(-1), delivery };
  }

  /** False if nothing got through. */
  #settle(sent: Sent, { result, slow }: Delivery, beside: Sent | undefined): boolean {
    const { parcels, asked, size } = sent;
    // A batch that the line or the console can't take in time would otherwise be sent again for ever.
    if (slow) this.#mostCommands = Math.max(Math.ceil(size / 2), FEWEST_WHEN_SLOW);
    if (result instanceof Refusal) {
      if (result.code === BODY_REFUSED && size > 0) return this.#isolate(result.problem, sent);
      return this.#fail(result.problem, sent);
    }

    if (!slow) this.#mostCommands = Math.min(this.#mostCommands * 2, MAX_COMMANDS);
    this.#failures = 0;
    this.#publicUrl = result.public_url ?? this.#publicUrl;
    this.#options.known?.confirm(result.policy);
    this.outbox.delivered(parcels, result.replies);
    const tell = (): void => {
      this.#overlapping = false;
      let next = parcels.length;
      for (const { line, answer } of asked) answer((line === "" ? undefined : result.replies[next++]) ?? {});
    };
    this.#overlapping = !beside && this.#waiting >= CROWD / 2;
    if (this.#overlapping) setImmediate(tell);
    else tell();
    return true;
  }

  /** Halves the batch until the command that was refused stands alone, so that it holds up no other. */
  #isolate(problem: Problem, { parcels, asked }: Batch): boolean {
    const count = parcels.length + asked.length;
    if (count > 1) {
      this.#mostCommands = Math.ceil(count / 2);
      this.#asked.unshift(...asked);
    } else if (parcels[0]) this.outbox.refused(parcels[0], problem);
    else asked[0]?.answer({ error: problem });
    return true;
  }

  /** All who waited through this failure get it, whether or not they fitted the batch. */
  #fail(error: Problem, { asked, waitingUpTo }: Sent): boolean {
    this.#failures++;
    this.outbox.failed(error);
    this.#options.known?.doubt(error);
    const waited = this.#asked.splice(0, waitingUpTo ? this.#asked.indexOf(waitingUpTo) + 1 : 0);
    for (const { answer } of [...asked, ...waited]) answer({ error });
    return false;
  }

  async #deliver(lines: string[], asked: readonly Asked[]): Promise<Delivery> {
    const { settings, agent, file, known } = this.#options;
    const deadline = Date.now() + settings.timeoutMs;
    const head: Omit<BatchRequest, "commands"> = {
      agent,
      file: file && asked.length > 0 ? { hash: file.hash } : undefined,
      policy_stamp: known?.stamp,
    };
    const ending = (result: Delivery["result"]): Delivery => {
      const slow = deadline - Date.now() < settings.timeoutMs / 2;
      return { result, slow };
    };
    for (let retries = 0; ;) {
      try {
        const body = `${JSON.stringify(head).slice(0, -1)},"commands":[${lines.join(",")}]}`;
        const options = { timeoutMs: Math.max(deadline - Date.now(), 1), expected: "replies" };
        return ending(await this.#transport.post<BatchResponse>("/v1/agent/commands", body, options));
      } catch (error) {
        const refusal = error as Refusal;
        if (refusal.code === "pawprint_unknown" && head.file !== file) {
          head.file = file;
          continue;
        }
        if (refusal instanceof Unanswered) for (const each of asked) each.unanswered = true;
        const wait = RETRY_PAUSES_MS[retries++];
        // A caller can be told to slow down, but an outcome's caller may exit as soon as it is told anything.
        const isPassing =
          refusal.code === UNREACHABLE || (refusal.code === RATE_LIMITED && asked.length === 0);
        if (!isPassing || wait === undefined || Date.now() + wait >= deadline) return ending(refusal);
        await pause(wait);
      }
    }
  }
}
