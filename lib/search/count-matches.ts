import { addEncoded, countDocs, intersect, noDocs, type DocSet } from "./index/doc-set.ts";
import { valuesFrom } from "./index/keys.ts";
import { Column, type Condition } from "./index/match.ts";
import { valueOfKey } from "./known-values.ts";
import { findMatches, type Matches, type Search } from "./search.ts";

export interface Breakdown {
  /** `time`, or a filter that takes a number, such as `review_time` (in milliseconds) or `risk`. */
  over?: string;
  /** Rising. A bucket runs from one edge up to, and without, the next. The last may be `Infinity`. */
  edges?: number[];
  /** A filter that takes a name, such as `status`, `rule` or `capability`, or a field such as `args.reason`. */
  by?: string;
}

export interface Tally {
  total: number;
  buckets: number[];
}

export interface Counts extends Tally {
  /** The largest first. A receipt counts under each value that it has. */
  groups: (Tally & { value: string })[];
}

export async function countMatches(
  search: Search,
  condition: Condition,
  { over = "time", edges = [], by }: Breakdown,
): Promise<Counts> {
  const { reader } = search;
  const newTally = (): Tally => ({ total: 0, buckets: edges.slice(1).map(() => 0) });
  const whole = newTally();
  const groups = new Map<string, Tally>();

  const countSegment = async ({ segment, docs }: Matches): Promise<void> => {
    const column = new Column(reader, segment, over);
    const reaching: (DocSet | boolean)[] = [];
    for (const edge of edges) reaching.push(await column.compare(">=", edge));
    const add = (tally: Tally, set: DocSet, total = countDocs(set)): void => {
      const counts = reaching.map((on) =>
        typeof on === "boolean" ? total * Number(on) : countDocs(set, on),
      );
      tally.total += total;
      tally.buckets = tally.buckets.map(
        (sum, at) => sum + (counts[at] as number) - (counts[at + 1] as number),
      );
    };
    add(whole, docs);
    if (by === undefined) return;

    // A value has an entry for each place in a list where it stands, and they follow one another.
    const set = noDocs(segment.size);
    let value: string | undefined;
    const flush = (): void => {
      const total = countDocs(intersect(set, docs));
      if (value !== undefined && total > 0) {
        if (!groups.has(value)) groups.set(value, newTally());
        add(groups.get(value) as Tally, set, total);
      }
      set.fill(0);
    };
    for await (const entries of reader.scan(segment, valuesFrom(by))) {
      for (const [key, encoded] of entries) {
        const next = valueOfKey(by, key);
        if (next !== value) flush();
        value = next;
        addEncoded(set, encoded);
      }
    }
    flush();
  };

  for await (const { found } of findMatches(search, condition)) await Promise.all(found.map(countSegment));
  const listed = [...groups].map(([value, tally]) => ({ value, ...tally }));
  return { ...whole, groups: listed.sort((a, b) => b.total - a.total) };
}
