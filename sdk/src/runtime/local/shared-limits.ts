import { statSync } from "node:fs";
import { isOpen, type Action } from "../../core/action/action.ts";
import { applyEvent, type ActionEvent } from "../../core/action/event.ts";
import { reserveCharges, returnCharges } from "../../core/action/judge.ts";
import type { Rules } from "../../core/action/rules.ts";
import type { Meter } from "../../core/policy/meters.ts";
import { FileTail } from "../audit/file-tail.ts";
import { actionIdOf, localEventOf, offsetBefore } from "../audit/read-events.ts";
import type { MemoryBook } from "./memory-book.ts";

/** Several processes write the file, and a clock can be set back. */
const DISORDER_MS = 2 * 60 * 60 * 1000;

/** Adds to the book what other processes used of the agent's limits, as the audit file tells it. */
export class SharedLimits {
  readonly #book: MemoryBook;
  readonly #agent: string;
  readonly #path: string;
  /** The Pawprints whose windows are among `#windows`. */
  readonly #seen = new Set<string | undefined>();
  /** The longest window that each limit has had. */
  readonly #windows = new Map<string, number>();
  #tail: FileTail | undefined;
  /** Other processes' actions that may still give their share back. */
  readonly #running = new Map<string, Action>();
  /** This process's starts, which the book has counted, until their lines have been read. */
  readonly #counted = new Set<string>();

  constructor(book: MemoryBook, agent: string, path: string) {
    this.#book = book;
    this.#agent = agent;
    this.#path = path;
  }

  read({ policy, versions }: Rules): void {
    if (!this.#seen.has(versions.file)) {
      if (this.#lengthenWindows(policy.everyMeter())) this.#tail = undefined;
      this.#seen.add(versions.file);
    }
    (this.#tail ??= this.#startOver()).read();
  }

  /** This process is about to write the event. */
  willWrite({ action_id, data }: ActionEvent): void {
    if (data.charges?.length) this.#counted.add(action_id);
  }

  /** True if the file must be read again, because a limit now reaches further back than this process has kept. */
  #lengthenWindows(meters: readonly Meter[]): boolean {
    const longest = this.#longestWindowMs;
    let lengthened = false;
    for (const { kind, id, windowMs } of meters) {
      const [known, wanted] = [this.#windows.get(`${kind} ${id}`), windowMs ?? Infinity];
      lengthened ||= wanted > (known ?? longest);
      this.#windows.set(`${kind} ${id}`, Math.max(wanted, known ?? 0));
      this.#book.tallies.expect(windowMs);
    }
    return lengthened;
  }

  get #longestWindowMs(): number {
    return Math.max(0, ...this.#windows.values());
  }

  #startOver(): FileTail {
    const stats = statSync(this.#path, { throwIfNoEntry: false });
    const since = Date.now() - this.#longestWindowMs - DISORDER_MS;
    const from = stats?.isFile() ? offsetBefore(this.#path, stats.size, since) : 0;
    // What went to a pipe can't be read back.
    if (stats?.isFile()) this.#book.tallies.clear();
    this.#running.clear();
    this.#counted.clear();
    return new FileTail(this.#path, from, (text) => this.#take(text));
  }

  #take(text: string): void {
    if (!text.includes('"charges":') && !this.#running.has(actionIdOf(text))) return;
    const event = localEventOf(text, this.#agent);
    if (!event || event.type === "in_doubt") return;
    const { action_id: id, type, data } = event;
    const started = this.#running.get(id);
    this.#running.delete(id);
    if (started && (type === "failed" || type === "not_started")) {
      returnCharges(this.#book, started, type);
    } else if (data.charges?.length && !this.#counted.delete(id)) {
      const action = applyEvent(undefined, { ...event, data: { charges: data.charges } });
      reserveCharges(this.#book, action);
      // One that runs in this process gives its share back by itself.
      const known = this.#book.find(id);
      if (event.status === "running" && !(known?.claim && isOpen(known.status)))
        this.#running.set(id, action);
    }
  }
}
