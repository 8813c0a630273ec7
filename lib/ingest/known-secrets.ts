import { LRUCache } from "lru-cache";
import type { ActionEvent } from "@/sdk/src/core/action/event.ts";

const MOST_CHARACTERS = 16 * 2 ** 20;
/** About what an entry costs beside its text. */
const ENTRY_CHARACTERS = 200;

interface Known {
  values: readonly string[];
  /** The version of the first event that held one. */
  since: number;
}

/** The secrets of one upload's latest actions, so that they are masked in later events too. */
export class KnownSecrets {
  /** Most uploads hold no secret. */
  #byAction: LRUCache<string, Known> | undefined;

  /** All that is known of the action, once the secrets that this event holds are added. */
  learn({ action_id, version }: ActionEvent, found: readonly string[]): Known | undefined {
    const earlier = this.#byAction?.get(action_id);
    if (found.length === 0) return earlier;
    const values = [...new Set(found.concat(earlier?.values ?? []))];
    const known = { values, since: Math.min(version, earlier?.since ?? version) };
    const size = values.reduce((sum, { length }) => sum + length, ENTRY_CHARACTERS);
    (this.#byAction ??= new LRUCache({ maxSize: MOST_CHARACTERS })).set(action_id, known, { size });
    return known;
  }
}
