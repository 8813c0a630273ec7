import { countDocs, hasDoc } from "./index/doc-set.ts";
import type { Condition } from "./index/match.ts";
import { readSeqs, type Segment } from "./index/segments.ts";
import { findMatches, type Search } from "./search.ts";

/** The ledger positions of the newest receipts that match and began before `before`, newest first. */
export async function newestMatches(
  search: Search,
  condition: Condition,
  limit: number,
  before = Infinity,
): Promise<number[]> {
  const newest: number[] = [];
  const mayAdd = (segment?: Segment): boolean => (segment?.maxSeq ?? 0) > (newest[limit - 1] ?? 0);
  const segments = search.segments.filter(({ minSeq }) => minSeq < before);
  for await (const { found, next } of findMatches({ ...search, segments }, condition, 2)) {
    while (mayAdd(found[0]?.segment)) {
      let count = 0;
      const enough = found.findIndex(({ docs }) => (count += countDocs(docs)) >= limit);
      const taken = found.splice(0, enough + 1 || found.length);
      const seqs = await readSeqs(
        search.sql,
        taken.map(({ segment }) => segment),
      );
      taken.forEach(({ docs }, at) => {
        const own = seqs[at] as Float64Array;
        for (let doc = own.length - 1, room = limit; doc >= 0 && room > 0; doc--) {
          if (!hasDoc(docs, doc) || (own[doc] as number) >= before) continue;
          newest.push(own[doc] as number);
          room--;
        }
      });
      newest.sort((a, b) => b - a).splice(limit);
    }
    if (!mayAdd(next)) break;
  }
  return newest;
}
