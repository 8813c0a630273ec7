import { binEntries, decodeBin } from "./bins.ts";
import { decodeDocs } from "./doc-set.ts";
import { KeyTable } from "./key-table.ts";
import { columnOf, NUMBERS, SUMMARY, type Entry } from "./keys.ts";
import { Postings } from "./postings.ts";
import { sortedEntries } from "./sorted-entries.ts";

/** A segment in memory. Receipts come in any order, and one that comes again replaces its earlier self. */
export class Draft {
  readonly postings = new Postings();
  readonly #table = new KeyTable();
  /** The list of each key, by its number in the table. */
  readonly #lists: number[] = [];
  readonly #columns = new Map<string, Map<number, number>>();
  /** From a receipt's ledger position to its latest number here. */
  readonly #docs = new Map<number, number>();
  #added = 0;

  get size(): number {
    return this.#docs.size;
  }

  get keys(): number {
    return this.#lists.length;
  }

  /** Returns the number to put in the receipt's lists. */
  add(seq: number): number {
    this.#docs.set(seq, this.#added);
    return this.#added++;
  }

  list(key: string): number {
    return (this.#lists[this.#table.numberOf(key)] ??= this.postings.newList());
  }

  numberList(columnPrefix: string, value: number): number {
    let column = this.#columns.get(columnPrefix);
    if (!column) this.#columns.set(columnPrefix, (column = new Map()));
    let list = column.get(value);
    if (list === undefined) column.set(value, (list = this.postings.newList()));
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
    const docsIn = yield* this.postings.gather(final);

    for (const prefix of [...this.#columns.keys()].sort()) {
      const column = new Map<number, number[]>();
      for (const [value, list] of this.#columns.get(prefix) ?? []) {
        const docs = docsIn(list);
        if (docs.length > 0) column.set(value, docs);
      }
      yield binEntries(prefix, column, this.size);
    }
    yield* sortedEntries(this.#table.keys, (key) => docsIn(this.#lists[key] as number), this.size);
  }
}
