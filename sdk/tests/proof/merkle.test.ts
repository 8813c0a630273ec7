import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import {
  consistencySpans,
  inclusionSpans,
  leafHash,
  provesConsistency,
  provesInclusion,
} from "../../src/core/proof/merkle.ts";
import { Tiles } from "../../src/core/proof/tiles.ts";
import { sha256 } from "../../src/runtime/crypto.ts";

// RFC 9162, section 2.1, word for word.
const H = (...parts) =>
  createHash("sha256")
    .update(Buffer.concat(parts.map((part) => Buffer.from(part))))
    .digest();
const split = (n) => 2 ** Math.ceil(Math.log2(n) - 1);
const MTH = (D, k = split(D.length)) =>
  D.length === 1 ? H([0], D[0]) : H([1], MTH(D.slice(0, k)), MTH(D.slice(k)));
function PATH(m, D, k = split(D.length)) {
  if (D.length === 1) return [];
  return m < k
    ? [...PATH(m, D.slice(0, k)), MTH(D.slice(k))]
    : [...PATH(m - k, D.slice(k)), MTH(D.slice(0, k))];
}
function SUBPROOF(m, D, b, k = split(D.length)) {
  if (m === D.length) return b ? [] : [MTH(D)];
  return m <= k
    ? [...SUBPROOF(m, D.slice(0, k), b), MTH(D.slice(k))]
    : [...SUBPROOF(m - k, D.slice(k), false), MTH(D.slice(0, k))];
}

const hex = (hash) => hash.toString("hex");
const DATA = Array.from({ length: 1_100 }, (_, index) => `leaf ${index} é`);
const LEAVES = DATA.map((leaf) => leafHash(sha256, leaf));
const head = (size) => ({ size, root: hex(MTH(DATA.slice(0, size))) });

/** A store that gives out only the tiles that are asked for, as the database does. */
function treeOf(size, step) {
  const stored = new Map();
  const load = (spans) =>
    new Tiles(
      sha256,
      Tiles.placesFor(spans).map(({ level, index }) => stored.get(`${level}/${index}`)),
      () => expect.unreachable(),
    );
  for (let from = 0; from < size; from += step) {
    for (const tile of load([[0, from]]).append(from, LEAVES.slice(from, Math.min(size, from + step))))
      stored.set(`${tile.level}/${tile.index}`, tile);
  }
  return (spans) => {
    const tiles = load(spans);
    return spans.map((span) => tiles.hashOf(span));
  };
}

const sizes = fc.oneof(fc.integer({ min: 1, max: 70 }), fc.integer({ min: 1_020, max: 1_100 }));
const cases = sizes.chain((size) => fc.tuple(fc.constant(size), fc.integer({ min: 1, max: size })));
const spoilt = (proof) => [
  [...proof, LEAVES[0]],
  ...proof.map((_, step) => proof.toSpliced(step, 1)),
  ...proof.map((hash, step) => proof.with(step, sha256(hash))),
];

test("a stored tree gives the RFC's roots and proofs, however it grew and however far it has since", () => {
  fc.assert(
    fc.property(cases, fc.integer({ min: 7, max: 400 }), fc.boolean(), ([size, m], step, grown) => {
      const hashesOf = treeOf(grown ? DATA.length : size, step);
      const D = DATA.slice(0, size);
      expect(hashesOf([[0, size]])).toEqual([hex(MTH(D))]);
      expect(hashesOf(inclusionSpans(m - 1, [0, size]))).toEqual(PATH(m - 1, D).map(hex));
      expect(hashesOf(consistencySpans(m, size))).toEqual(SUBPROOF(m, D, true).map(hex));
    }),
    { numRuns: 30, examples: [[[1_024, 32], 32, false]] },
  );
});

test("the RFC's proofs hold, and none does with a hash added, dropped or changed, or for another leaf or root", () => {
  for (let size = 1; size <= 18; size++) {
    for (let m = 1; m <= size; m++) {
      const [D, earlier, later] = [DATA.slice(0, size), head(m), head(size)];
      const path = PATH(m - 1, D).map(hex);
      const included = (proof, index = m - 1) => provesInclusion(sha256, index, LEAVES[m - 1], proof, later);
      expect(included(path)).toBe(true);
      expect([
        ...spoilt(path).map((proof) => included(proof)),
        included(path, m),
        included(path, m - 2),
      ]).not.toContain(true);

      const subproof = SUBPROOF(m, D, true).map(hex);
      const continues = (proof, from = earlier, to = later) => provesConsistency(sha256, from, to, proof);
      expect(continues(subproof)).toBe(true);
      expect([
        ...spoilt(subproof).map((proof) => continues(proof)),
        continues(subproof, { ...earlier, root: LEAVES[99] }),
        continues(subproof, earlier, { ...later, root: LEAVES[99] }),
      ]).not.toContain(true);
    }
  }
});
