import { randomInt } from "node:crypto";

/** So that an agent can't choose keys that all collide. */
const SEED = randomInt(2 ** 31);

/** Numbers keys from 0. With a few hundred thousand of them it is much faster than a Map, which reads them to compare. */
export class KeyTable {
  readonly keys: string[] = [];
  /** A key's hash, then its number plus one, and so on. */
  #slots = new Int32Array(1024);

  numberOf(key: string): number {
    let hash = SEED;
    for (let at = 0; at < key.length; at++) {
      hash = Math.imul(hash ^ key.charCodeAt(at), 0x5bd1e995);
      hash ^= hash >>> 15;
    }
    const slots = this.#slots;
    let slot = (hash << 1) & (slots.length - 1);
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & (slots.length - 1)) {
      const number = (slots[slot + 1] as number) - 1;
      if (slots[slot] === hash && this.keys[number] === key) return number;
    }
    slots[slot] = hash;
    slots[slot + 1] = this.keys.push(key);
    if (this.keys.length * 4 > slots.length) this.#grow();
    return this.keys.length - 1;
  }

  #grow(): void {
    const old = this.#slots;
    const slots = (this.#slots = new Int32Array(old.length * 2));
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = ((old[from] as number) << 1) & (slots.length - 1);
      while (slots[slot + 1] !== 0) slot = (slot + 2) & (slots.length - 1);
      slots[slot] = old[from] as number;
      slots[slot + 1] = old[from + 1] as number;
    }
  }
}
