import { binEntries, decodeBin } from "./bins.ts";
import { addDocs, decodeDocs, encodeDocs, encodeSet, noDocs, unite, type DocSet } from "./doc-set.ts";
import { columnOf, NUMBERS, SUMMARY, type Entry } from "./keys.ts";
import { Postings } from "./postings.ts";

/** A prefix that more keys than this share gets a summary, so that no search reads more. */
const MOST_UNSUMMARISED = 512;

/** A segment in memory. Receipts come in any order, and one that comes again replaces its earlier self. */
export class Draft {
  readonly postings = new Postings();
  readonly #lists = new Map<string, number>();
  readonly #columns = new Map<string, Map<number, number>>();
  /** From a receipt's ledger position to its latest number here. */
  readonly #docs = new Map<number, number>();
  #added = 0;

  get size(): number {
    return this.#docs.size;
  }

  get keys(): number {
    return this.#lists.size;
  }

  /** Returns the number to put in the receipt's lists. */
  add(seq: number): number {
    this.#docs.set(seq, this.#added);
    return this.#added++;
  }

  list(key: string): number {
    return this.#listIn(this.#lists, key);
  }

  numberList(columnPrefix: string, value: number): number {
    let column = this.#columns.get(columnPrefix);
    if (!column) this.#columns.set(columnPrefix, (column = new Map()));
    return this.#listIn(column, value);
  }

  #listIn<Key>(lists: Map<Key, number>, key: Key): number {
    let list = lists.get(key);
    if (list === undefined) lists.set(key, (list = this.postings.newList()));
    return list;
  }

  /** Takes in another segment's entries. `docs` has the number here of each of its receipts, or -1. */
  absorb(entries: readonly Entry[], docs: Int32Array): void {
    const copy = (encoded: string, listOf: () => number): void => {
      let list: number | undefined;
      for (const doc of decodeDocs(encoded))
        if (docs[doc] !== -1) this.postings.add((list ??= listOf()), docs[doc] as number);
    };
    for (const [key, payload] of entries) {
      if (key.startsWith(NUMBERS)) {
        const bin = decodeBin(payload);
        const column = columnOf(key);
        bin.values.forEach((value, at) => copy(bin.docs[at] as string, () => this.numberList(column, value)));
      } else if (!key.startsWith(SUMMARY)) copy(payload, () => this.list(key));
    }
  }

  /** The receipts' ledger positions, in the order in which the sealed segment numbers them. */
  seqs(): Float64Array {
    return Float64Array.from(this.#docs.keys()).sort();
  }

  rangeOf(columnPrefix: string): [lowest: number, highest: number] {
    let [lowest, highest] = [Infinity, -Infinity];
    for (const value of this.#columns.get(columnPrefix)?.keys() ?? []) {
      lowest = Math.min(lowest, value);
      highest = Math.max(highest, value);
    }
    return [lowest, highest];
  }

  /** The entries in the order of their keys, a few at a time. */
  *seal(): Generator<Entry[]> {
    const final = new Int32Array(this.#added).fill(-1);
    this.seqs().forEach((seq, doc) => (final[this.#docs.get(seq) as number] = doc));
    const docsIn = this.postings.gather(final);

    for (const prefix of [...this.#columns.keys()].sort()) {
      const column = new Map<number, number[]>();
      for (const [value, list] of this.#columns.get(prefix) ?? []) {
        const docs = docsIn(list);
        if (docs.length > 0) column.set(value, docs);
      }
      yield binEntries(prefix, column, this.size);
    }
    const summaries = new Map<string, string>();
    yield* this.#sorted([...this.#lists.keys()], 0, docsIn, summaries, noDocs(this.size));
    yield [...summaries].sort(([one], [other]) => (one < other ? -1 : 1));
  }

  /** Sorts by one character after another, which keeps each step short and finds the crowded prefixes. */
  *#sorted(
    keys: string[],
    shared: number,
    docsIn: (list: number) => number[],
    summaries: Map<string, string>,
    seen: DocSet,
  ): Generator<Entry[]> {
    if (keys.length <= MOST_UNSUMMARISED) {
      const entries: Entry[] = [];
      for (const key of keys.sort()) {
        const docs = docsIn(this.list(key));
        addDocs(seen, docs);
        if (docs.length > 0) entries.push([key, encodeDocs(docs, this.size)]);
      }
      return yield entries;
    }

    const first = keys[0] as string;
    while (keys.every((key) => key.charCodeAt(shared) === first.charCodeAt(shared))) shared++;
    const groups: string[][] = [];
    for (const key of keys) (groups[key.charCodeAt(shared) || 0] ??= []).push(key);
    const own = noDocs(this.size);
    for (const group of Object.values(groups)) yield* this.#sorted(group, shared + 1, docsIn, summaries, own);
    const summary = encodeSet(own, this.size);
    if (summary !== "") summaries.set(SUMMARY + first.slice(0, shared), summary);
    unite(seen, own);
  }
}
