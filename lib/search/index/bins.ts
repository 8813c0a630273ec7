// A column of numbers is sorted and cut into bins. Each bin also knows the receipts of all the bins before and
// after it, so any comparison reads a single one.
import { addDocs, addEncoded, encodeDocs, encodeSet, noDocs, type DocSet } from "./doc-set.ts";
import { binKey, type Entry } from "./keys.ts";

const BIN_SIZE = 1024;

export type Comparison = "<" | "<=" | ">" | ">=";

/** Its sets are encoded. */
export interface Bin {
  below: string;
  above: string;
  values: Float64Array;
  /** For each value. */
  docs: string[];
}

function encodeBin({ below, above, values, docs }: Bin): string {
  return `${below} ${above} ${Buffer.from(values.buffer).toString("base64")} ${docs.join()}`;
}

export function decodeBin(payload: string): Bin {
  const [below = "", above = "", packed = "", docs = ""] = payload.split(" ");
  const values = new Float64Array(Buffer.byteLength(packed, "base64") / 8);
  Buffer.from(values.buffer).write(packed, "base64");
  return { below, above, values, docs: docs === "" ? [] : docs.split(",") };
}

/** A bin's key is its highest value. The last one's is infinity, so that every number falls in some bin. */
export function binEntries(prefix: string, column: Map<number, number[]>, size: number): Entry[] {
  const sorted = Float64Array.from(column.keys()).sort();
  const bins: { values: Float64Array; lists: number[][] }[] = [];
  let lists: number[][] = [];
  let count = 0;
  sorted.forEach((value, at) => {
    const docs = column.get(value) as number[];
    lists.push(docs);
    count += docs.length;
    if (count < BIN_SIZE && at < sorted.length - 1) return;
    bins.push({ values: sorted.slice(at + 1 - lists.length, at + 1), lists });
    [lists, count] = [[], 0];
  });

  const passed = (order: typeof bins): string[] => {
    if (order.length === 1) return [""];
    const seen = noDocs(size);
    return order.map((bin) => {
      const before = encodeSet(seen, size);
      for (const docs of bin.lists) addDocs(seen, docs);
      return before;
    });
  };
  const below = passed(bins);
  const above = passed(bins.toReversed()).reverse();
  return bins.map(({ values, lists }, at) => [
    binKey(prefix, at === bins.length - 1 ? Infinity : (values.at(-1) as number)),
    encodeBin({
      below: below[at] as string,
      above: above[at] as string,
      values,
      docs: lists.map((docs) => encodeDocs(docs, size)),
    }),
  ]);
}

const HOLDS: Record<Comparison, (value: number, bound: number) => boolean> = {
  "<": (value, bound) => value < bound,
  "<=": (value, bound) => value <= bound,
  ">": (value, bound) => value > bound,
  ">=": (value, bound) => value >= bound,
};

/** `bin` must be the first whose key is not below the bound. */
export function compareBin(bin: Bin, comparison: Comparison, bound: number, size: number): DocSet {
  const set = addEncoded(noDocs(size), comparison.startsWith("<") ? bin.below : bin.above);
  const holds = HOLDS[comparison];
  bin.values.forEach((value, at) => holds(value, bound) && addEncoded(set, bin.docs[at] as string));
  return set;
}
