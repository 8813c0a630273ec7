import { LRUCache } from "lru-cache";
import type { Action } from "@/sdk/src/core/action/action.ts";
import type { Book } from "@/sdk/src/core/action/book.ts";

const MOST_CHARACTERS = 16 * 2 ** 20;
/** About what an entry, or one value in it, costs beside its text. */
const [ENTRY_CHARACTERS, VALUE_CHARACTERS] = [200, 32];

export interface Known {
  values: readonly string[];
  /** The version of the first event that held one. */
  since: number;
}

/** The secrets that the console took out of recent actions, so that they are masked in later events too. */
export class KnownSecrets {
  /** Most senders mask their own. */
  #byAction: LRUCache<string, Known> | undefined;

  /** All that is known of the action, once the secrets that were found in this version of it are added. */
  learn(action: string, version: number, found: readonly string[]): Known | undefined {
    const earlier = this.#byAction?.get(action);
    if (found.length === 0) return earlier;
    const values = [...new Set(found.concat(earlier?.values ?? []))];
    const known = { values, since: Math.min(version, earlier?.since ?? version) };
    const size = values.reduce((sum, { length }) => sum + length + VALUE_CHARACTERS, ENTRY_CHARACTERS);
    // A piece of a string would keep the whole string in memory.
    const copy = structuredClone(known);
    (this.#byAction ??= new LRUCache({ maxSize: MOST_CHARACTERS })).set(action, copy, { size });
    return known;
  }

  forget(action: string): void {
    this.#byAction?.delete(action);
  }
}

/** Whether the action held secrets that are not known now, so that a text can't be searched for them. */
export function hasUnknownSecrets(action: Action | undefined, known: Known | undefined): boolean {
  return action?.leaked !== undefined && action.leaked < (known?.since ?? Infinity);
}

/** Secrets are never stored, so the action only says that it held some. */
export function noteSecrets(book: Book, actionId: string, known: Known | undefined): void {
  const action = known && book.find(actionId);
  if (action && action.leaked === undefined) book.save({ ...action, leaked: known.since });
}
