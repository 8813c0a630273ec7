// The Merkle tree of RFC 9162, section 2.1. Hashes are lowercase hex, and leaves count from 0.

/** SHA-256 in hex, of bytes or of a text's UTF-8. Core has no crypto of its own, so its host passes it in. */
export type Sha256 = (data: string | Uint8Array) => string;

/** The leaves from `start` up to but not including `end`. */
export type Span = readonly [start: number, end: number];

export interface TreeHead {
  size: number;
  root: string;
}

export function isHash(value: unknown): value is string {
  return typeof value === "string" && /^[0-9a-f]{64}$/.test(value);
}

export function leafHash(sha256: Sha256, leaf: string): string {
  return sha256(`\0${leaf}`);
}

const node = new Uint8Array(65).fill(1);

function writeHash(hash: string, offset: number): void {
  for (let byte = 0; byte < 32; byte++) {
    const high = hash.charCodeAt(2 * byte);
    const low = hash.charCodeAt(2 * byte + 1);
    // A letter has bit 6 set, and is worth 9 more than its low four bits.
    node[offset + byte] = (((high & 15) + 9 * (high >> 6)) << 4) | ((low & 15) + 9 * (low >> 6));
  }
}

export function nodeHash(sha256: Sha256, left: string, right: string): string {
  writeHash(left, 1);
  writeHash(right, 33);
  return sha256(node);
}

/** Where a span of two or more leaves parts: after the largest power of two that is less than its width. */
export function middleOf([start, end]: Span): number {
  let half = 1;
  while (2 * half < end - start) half *= 2;
  return start + half;
}

/** The subtrees beside the way from `span` down to the first subtree that `isGoal`, the lowest first. */
function descend(span: Span, index: number, isGoal: (span: Span) => boolean): { goal: Span; beside: Span[] } {
  const beside: Span[] = [];
  while (!isGoal(span)) {
    const middle = middleOf(span);
    const left: Span = [span[0], middle];
    const right: Span = [middle, span[1]];
    beside.push(index < middle ? right : left);
    span = index < middle ? left : right;
  }
  return { goal: span, beside: beside.reverse() };
}

/** The subtrees whose hashes prove that a leaf is in `tree`. */
export function inclusionSpans(index: number, tree: Span): Span[] {
  return descend(tree, index, ([start, end]) => end - start === 1).beside;
}

/** The largest subtree that begins with this leaf. */
export function subtreeStartingAt(index: number, size: number): Span {
  let width = 1;
  while (width < size && index % (2 * width) === 0) width *= 2;
  return [index, Math.min(size, index + width)];
}

/** The subtrees whose hashes prove that the tree of `size` leaves begins with that of `earlier`, 1 or more. */
export function consistencySpans(earlier: number, size: number): Span[] {
  const { goal, beside } = descend([0, size], earlier - 1, ([, end]) => end === earlier);
  return goal[0] === 0 ? beside : [goal, ...beside];
}

/** The hash that a leaf and its proof lead to. Undefined if the proof doesn't fit the spans. */
export function climb(
  sha256: Sha256,
  index: number,
  leaf: string,
  spans: readonly Span[],
  proof: readonly string[],
): string | undefined {
  if (proof.length !== spans.length || !proof.every(isHash)) return undefined;
  return proof.reduce(
    (hash, sibling, step) =>
      index < (spans[step]?.[0] ?? 0) ? nodeHash(sha256, hash, sibling) : nodeHash(sha256, sibling, hash),
    leaf,
  );
}

export function provesInclusion(
  sha256: Sha256,
  index: number,
  leaf: string,
  proof: readonly string[],
  { size, root }: TreeHead,
): boolean {
  if (!Number.isSafeInteger(index) || index < 0 || index >= size || !isHash(leaf)) return false;
  return climb(sha256, index, leaf, inclusionSpans(index, [0, size]), proof) === root;
}

export function provesConsistency(
  sha256: Sha256,
  earlier: TreeHead,
  later: TreeHead,
  proof: readonly string[],
): boolean {
  if (earlier.size < 1 || earlier.size > later.size) return false;
  if (earlier.size === later.size) return proof.length === 0 && earlier.root === later.root;
  const spans = consistencySpans(earlier.size, later.size);
  // Both roots grow from the subtree that ends the earlier tree. If that is all of it, the proof leaves it out.
  const isGiven = spans[0]?.[1] === earlier.size;
  const [seed, ...path] = isGiven ? proof : [earlier.root, ...proof];
  const beside = spans.slice(Number(isGiven));
  const isEarlier = (_: unknown, step: number): boolean => (beside[step]?.[0] ?? Infinity) < earlier.size;
  const last = earlier.size - 1;
  return (
    isHash(seed) &&
    climb(sha256, last, seed, beside, path) === later.root &&
    climb(sha256, last, seed, beside.filter(isEarlier), path.filter(isEarlier)) === earlier.root
  );
}
