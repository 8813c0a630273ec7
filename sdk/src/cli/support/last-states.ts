import { hash } from "node:crypto";
import { appendFileSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** What a report needs of an action's event. */
export interface State {
  id: string;
  version: number;
  status: string;
  capability: string;
  /** Why it was blocked. */
  reason?: string;
}

/**
 * Keeps each action's last state, in whatever order its events come and however often. Past `capacity` actions,
 * states move to temporary files, split by the id's hash so that each file can be settled on its own.
 */
export class LastStates {
  readonly #capacity: number;
  readonly #states = new Map<string, State>();
  #folder: string | undefined;

  constructor(capacity = 50_000) {
    this.#capacity = capacity;
  }

  add(state: State): void {
    this.#keep(state);
    if (this.#states.size >= this.#capacity) this.#spill();
  }

  /** Each action once. */
  *drain(): Generator<State> {
    if (this.#folder === undefined) return yield* this.#states.values();
    this.#spill();
    for (const name of readdirSync(this.#folder)) {
      const lines = readFileSync(join(this.#folder, name), "utf8").trimEnd().split("\n");
      for (const line of lines) this.#keep(JSON.parse(line) as State);
      yield* this.#states.values();
      this.#states.clear();
    }
  }

  close(): void {
    if (this.#folder) rmSync(this.#folder, { recursive: true, force: true });
  }

  #keep(state: State): void {
    const earlier = this.#states.get(state.id);
    if (!earlier || earlier.version <= state.version) this.#states.set(state.id, state);
  }

  #spill(): void {
    this.#folder ??= mkdtempSync(join(tmpdir(), "pawly-report-"));
    const parts = new Map<string, string>();
    for (const state of this.#states.values()) {
      const name = hash("sha256", state.id).slice(0, 2);
      parts.set(name, `${parts.get(name) ?? ""}${JSON.stringify(state)}\n`);
    }
    for (const [name, text] of parts) appendFileSync(join(this.#folder, name), text);
    this.#states.clear();
  }
}
