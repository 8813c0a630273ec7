/** Of `#pairs`, between two chances to pause. */
const STEP = 2 ** 19;

/**
 * Lists of receipts, by number. Most lists have one receipt, so they share flat arrays: an array for each would
 * keep the garbage collector busier than all the rest of indexing.
 */
export class Postings {
  /** For each list, the receipt that was added last. */
  readonly #last: number[] = [];
  /** A list, then a receipt, and so on. */
  #pairs = new Int32Array(1024);
  #length = 0;

  newList(): number {
    return this.#last.push(-1) - 1;
  }

  add(list: number, doc: number): void {
    if (this.#last[list] === doc) return;
    this.#last[list] = doc;
    if (this.#length === this.#pairs.length) {
      const grown = new Int32Array(this.#length * 2);
      grown.set(this.#pairs);
      this.#pairs = grown;
    }
    this.#pairs[this.#length++] = list;
    this.#pairs[this.#length++] = doc;
  }

  /** Returns a reader of the lists, with each receipt under its `renumbered` number, or left out for -1. */
  *gather(renumbered: Int32Array): Generator<never[], (list: number) => number[]> {
    const pairs = this.#pairs;
    const starts = new Int32Array(this.#last.length + 1);
    for (let from = 0; from < this.#length; from += STEP) {
      countLists(pairs.subarray(from, Math.min(from + STEP, this.#length)), starts);
      yield [];
    }
    for (let list = 1; list < starts.length; list++) (starts[list] as number) += starts[list - 1] as number;
    const docs = new Int32Array(this.#length / 2);
    for (let to = this.#length; to > 0; to -= STEP) {
      placeDocs(pairs.subarray(Math.max(0, to - STEP), to), starts, docs, renumbered);
      yield [];
    }

    return (list) => {
      const [start, end] = [starts[list] as number, starts[list + 1] as number];
      if (end - start === 1 && docs[start] !== -1) return [docs[start] as number];
      const found: number[] = [];
      for (let at = start; at < end; at++) if (docs[at] !== -1) found.push(docs[at] as number);
      return found;
    };
  }
}

function countLists(pairs: Int32Array, counts: Int32Array): void {
  for (let at = 0; at < pairs.length; at += 2) (counts[pairs[at] as number] as number)++;
}

/** Fills each list from its end, which moves back to its start. */
function placeDocs(pairs: Int32Array, ends: Int32Array, docs: Int32Array, renumbered: Int32Array): void {
  for (let at = pairs.length - 2; at >= 0; at -= 2)
    docs[--(ends[pairs[at] as number] as number)] = renumbered[pairs[at + 1] as number] as number;
}
