import { middleOf, nodeHash, type Sha256, type Span } from "./merkle.ts";

const WIDTH = 32;
const HASH_LENGTH = 64;

/** Up to 32 neighbouring hashes, joined: of leaves at level 0, and above that of full tiles of the level below. */
export interface Tile {
  level: number;
  index: number;
  hashes: string;
}

type TilePlace = Omit<Tile, "hashes">;

/** The level of the tiles that hold this very span's hash, if any do. */
function levelOf([start, end]: Span): number | undefined {
  let level = 0;
  let width = 1;
  for (; width < end - start; width *= WIDTH) level++;
  return width === end - start ? level : undefined;
}

/** The part of a tree that some proofs need. Any subtree's hash comes from one tile at each level, or fewer. */
export class Tiles {
  readonly #sha256: Sha256;
  readonly #onMissing: () => never;
  readonly #levels: Map<number, string>[] = [];

  constructor(sha256: Sha256, tiles: readonly Tile[], onMissing: () => never) {
    this.#onMissing = onMissing;
    this.#sha256 = sha256;
    for (const { level, index, hashes } of tiles) this.#level(level).set(index, hashes);
  }

  /** The tiles that `hashOf` reads for these spans. Those of `[0, size]` are also the ones that `append` extends. */
  static placesFor(spans: readonly Span[]): TilePlace[] {
    const levels: Set<number>[] = [];
    for (const [start, end] of spans) {
      for (let level = 0, width = 1; width <= end - start; level++, width *= WIDTH) {
        // The hashes of this level that no whole tile within the span stands for.
        const count = Math.floor((end - start) / width) % WIDTH;
        if (count > 0) (levels[level] ??= new Set()).add(Math.floor((Math.floor(end / width) - 1) / WIDTH));
      }
    }
    return levels.flatMap((indexes, level) => [...indexes].map((index) => ({ level, index })));
  }

  /** The span must be a subtree of a tree that these tiles reach. */
  hashOf(span: Span): string {
    const level = levelOf(span);
    if (level === undefined) return this.#join(span);
    const place = span[0] / (span[1] - span[0]);
    const offset = (place % WIDTH) * HASH_LENGTH;
    const hash = this.#levels[level]?.get(Math.floor(place / WIDTH))?.slice(offset, offset + HASH_LENGTH);
    return hash?.length === HASH_LENGTH ? hash : this.#onMissing();
  }

  /** Adds leaves to the tree of `size`, and returns the tiles that changed. */
  append(size: number, leaves: readonly string[]): Tile[] {
    return this.#extend(0, size, leaves);
  }

  /** Puts hashes at the end of a level, which has `count`, and those of the tiles that they fill into the next. */
  #extend(level: number, count: number, added: readonly string[]): Tile[] {
    const changed: Tile[] = [];
    const filled: string[] = [];
    const width = WIDTH ** (level + 1);
    const first = Math.floor(count / WIDTH);
    for (let index = first, taken = 0; taken < added.length; index++) {
      const kept = index === first ? count % WIDTH : 0;
      const before = this.#level(level).get(index) ?? "";
      const hashes =
        before.slice(0, kept * HASH_LENGTH) + added.slice(taken, (taken += WIDTH - kept)).join("");
      this.#level(level).set(index, hashes);
      changed.push({ level, index, hashes });
      if (taken <= added.length) filled.push(this.#join([index * width, (index + 1) * width]));
    }
    return filled.length > 0 ? [...changed, ...this.#extend(level + 1, first, filled)] : changed;
  }

  #join(span: Span): string {
    const middle = middleOf(span);
    return nodeHash(this.#sha256, this.hashOf([span[0], middle]), this.hashOf([middle, span[1]]));
  }

  #level(level: number): Map<number, string> {
    return (this.#levels[level] ??= new Map());
  }
}
