import { compareBin, decodeBin, type Bin, type Comparison } from "./bins.ts";
import {
  addEncoded,
  encodeSet,
  intersect,
  isEmpty,
  noDocs,
  subtract,
  unite,
  type DocSet,
} from "./doc-set.ts";
import { binKey, columnPrefix, SUMMARY, TIME, turnsOf } from "./keys.ts";
import type { IndexReader } from "./reader.ts";
import type { Segment } from "./segments.ts";

export type Condition =
  | { kind: "all" | "any"; of: Condition[] }
  | { kind: "not"; of: Condition }
  | { kind: "key"; key: string }
  /** Any key that starts so. */
  | { kind: "prefix"; prefix: string }
  /** The same, where the keys are few or only some of them count. */
  | { kind: "scan"; prefix: string; accepts?: (key: string) => boolean }
  /** Pairs of words, by their keys' prefixes, of which each goes on from the one before. */
  | { kind: "chain"; pairs: string[] }
  | { kind: "compare"; column: string; comparison: Comparison; bound: number };

/** Those of `among` that meet the condition, as a new set. */
export async function match(
  reader: IndexReader,
  segment: Segment,
  condition: Condition,
  among: DocSet,
): Promise<DocSet> {
  const set = noDocs(segment.size);
  switch (condition.kind) {
    case "all": {
      let left = unite(set, among);
      for (const part of condition.of) if (!isEmpty(left)) left = await match(reader, segment, part, left);
      return left;
    }
    case "any": {
      const found = await Promise.all(condition.of.map((part) => match(reader, segment, part, among)));
      return found.reduce(unite, set);
    }
    case "not":
      return subtract(unite(set, among), await match(reader, segment, condition.of, among));
    case "key":
      return intersect(addEncoded(set, (await reader.get(segment, condition.key)) ?? ""), among);
    case "prefix": {
      // If there is a summary under the prefix, the first one covers all of it.
      const start = SUMMARY + condition.prefix;
      const summary = await reader.seek(segment, start, start);
      if (summary) return intersect(addEncoded(set, summary[1]), among);
      return match(reader, segment, { ...condition, kind: "scan" }, among);
    }
    case "scan":
      for await (const entries of reader.scan(segment, condition.prefix))
        for (const [key, docs] of entries) if (condition.accepts?.(key) ?? true) addEncoded(set, docs);
      return intersect(set, among);
    case "chain":
      return matchChain(reader, segment, condition.pairs, among);
    case "compare": {
      const { column, comparison, bound } = condition;
      const found = await new Column(reader, segment, column).compare(comparison, bound);
      return typeof found === "boolean" ? unite(set, found ? among : set) : intersect(found, among);
    }
  }
}

async function matchChain(
  reader: IndexReader,
  segment: Segment,
  pairs: string[],
  among: DocSet,
): Promise<DocSet> {
  const { size } = segment;
  const found = noDocs(size);
  // The receipts that have the phrase so far, under the turn of its latest word. Encoded, since turns can be many.
  let reached = new Map<number, string>();
  for (const [at, prefix] of pairs.entries()) {
    const next = new Map<number, string>();
    for await (const entries of reader.scan(segment, prefix)) {
      for (const [key, docs] of entries) {
        const [from = 0, to = 0] = turnsOf(key);
        const before = reached.get(from);
        if (at > 0 && before === undefined) continue;
        const set = addEncoded(noDocs(size), docs);
        intersect(set, before === undefined ? among : addEncoded(noDocs(size), before));
        if (at === pairs.length - 1) unite(found, set);
        else if (to > 0 && !isEmpty(set)) next.set(to, encodeSet(addEncoded(set, next.get(to) ?? ""), size));
      }
    }
    if (next.size === 0) break;
    reached = next;
  }
  return found;
}

/** One segment's numbers under one name. Bounds that rise through the same bin read it once. */
export class Column {
  readonly #reader: IndexReader;
  readonly #segment: Segment;
  readonly #name: string;
  #last: { from: string; to: string; bin: Bin } | undefined;

  constructor(reader: IndexReader, segment: Segment, name: string) {
    this.#reader = reader;
    this.#segment = segment;
    this.#name = name;
  }

  /** True for every receipt and false for none, where that is known without a set. */
  async compare(comparison: Comparison, bound: number): Promise<DocSet | boolean> {
    const { minTime, maxTime, size } = this.#segment;
    if (this.#name === TIME && (bound < minTime || bound > maxTime))
      return bound < minTime === comparison.startsWith(">");
    const bin = await this.#binOf(bound);
    return bin ? compareBin(bin, comparison, bound, size) : false;
  }

  /** The lowest number that is not below the bound, or infinity. */
  async lowestFrom(bound: number): Promise<number> {
    return (await this.#binOf(bound))?.values.find((value) => value >= bound) ?? Infinity;
  }

  async #binOf(bound: number): Promise<Bin | undefined> {
    const prefix = columnPrefix(this.#name);
    const key = binKey(prefix, bound);
    if (!this.#last || key < this.#last.from || key > this.#last.to) {
      const entry = await this.#reader.seek(this.#segment, key, prefix);
      this.#last = entry && { from: key, to: entry[0], bin: decodeBin(entry[1]) };
    }
    return this.#last?.bin;
  }
}
