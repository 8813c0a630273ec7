import { realpathSync, statSync } from "node:fs";
import type { ActionEvent } from "../../core/action/event.ts";
import type { Rules } from "../../core/action/rules.ts";
import { attempt, messageOf, Refusal } from "../../core/refusal.ts";
import { FileLock, type Locked } from "../audit/file-lock.ts";
import { prepareToAppend } from "../audit/file-sink.ts";
import type { MemoryBook } from "./memory-book.ts";
import { SharedKeys } from "./shared-keys.ts";
import { SharedLimits } from "./shared-limits.ts";

/** What a decision depends on that another process can change. */
export interface Shared {
  keys: boolean;
  /** The rules whose limits cover the call. */
  limits: Rules | undefined;
}

/** An audit file, as the place where one agent's processes share their keys and limits. */
export class SharedFile {
  readonly keys: SharedKeys;
  readonly #limits: SharedLimits;
  readonly #path: string;
  readonly #lock = new FileLock();

  constructor(book: MemoryBook, agent: string, path: string) {
    this.keys = new SharedKeys(book, agent, path);
    this.#limits = new SharedLimits(book, agent, path);
    this.#path = path;
  }

  /** Brings the book up to date. Throws a Refusal if the file can't be read. */
  read({ keys, limits }: Shared): void {
    try {
      if (keys) this.keys.read();
      if (limits) this.#limits.read(limits);
    } catch (error) {
      throw unavailable(error);
    }
  }

  /** Runs `decide` on an up-to-date book, while no other process can. It must write its events before it returns. */
  async decideAlone<Result>(shared: Shared, decide: () => Result): Promise<Locked<Result>> {
    // However much is unread, the others shouldn't wait for it.
    this.read(shared);
    try {
      const stats = statSync(this.#path, { throwIfNoEntry: false });
      // Nothing can be read back from a pipe or a terminal.
      if (stats && !stats.isFile()) return { result: decide(), kept: true };
      const locked = await this.#lock.hold(
        `${stats ? realpathSync.native(this.#path) : this.#path}.locks`,
        () => {
          prepareToAppend(this.#path);
          this.read(shared);
          return decide();
        },
      );
      // A file is known by its first line, and its rotation is noticed only once that has been read.
      if (!stats?.size) attempt(() => this.read(shared));
      return locked;
    } catch (error) {
      throw error instanceof Refusal ? error : unavailable(error);
    }
  }

  /** The events as this process is about to write them. */
  linesOf(events: readonly ActionEvent[]): ActionEvent[] {
    for (const event of events) this.#limits.willWrite(event);
    return events.map((event) => this.keys.lineOf(event));
  }
}

function unavailable(error: unknown): Refusal {
  const message = `Keys and limits can't be checked against the audit file: ${messageOf(error)}`;
  return new Refusal("audit_unavailable", message);
}
