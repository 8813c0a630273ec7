import { addDocs, encodeDocs, encodeSet, noDocs, unite, type DocSet } from "./doc-set.ts";
import { SUMMARY, type Entry } from "./keys.ts";

/** A prefix that more keys than this share gets a summary, so that no search reads more. */
const MOST_UNSUMMARISED = 512;

/**
 * The entries of these keys in order, and then their summaries. It sorts by one character after another, which
 * keeps each step short and finds the crowded prefixes.
 */
export function* sortedEntries(
  keys: readonly string[],
  docsOfKey: (key: number) => number[],
  size: number,
): Generator<Entry[]> {
  const summaries: Entry[] = [];

  function* sort(group: number[], agreed: number, seen: DocSet): Generator<Entry[]> {
    if (group.length <= MOST_UNSUMMARISED) {
      const entries: Entry[] = [];
      for (const key of group.sort((a, b) => ((keys[a] as string) < (keys[b] as string) ? -1 : 1))) {
        const docs = docsOfKey(key);
        addDocs(seen, docs);
        if (docs.length > 0) entries.push([keys[key] as string, encodeDocs(docs, size)]);
      }
      return yield entries;
    }

    const { start, parts } = splitGroup(keys, group, agreed);
    yield [];
    const own = noDocs(size);
    for (const part of parts) yield* sort(part, start.length + 1, own);
    const summary = encodeSet(own, size);
    if (summary !== "") summaries.push([SUMMARY + start, summary]);
    unite(seen, own);
  }

  yield* sort([...keys.keys()], 0, noDocs(size));
  yield summaries.sort(([one], [other]) => (one < other ? -1 : 1));
}

/** The start that these keys share, known to be `agreed` characters or more, and the keys by their next one. */
function splitGroup(
  keys: readonly string[],
  group: number[],
  agreed: number,
): { start: string; parts: number[][] } {
  const first = keys[group[0] as number] as string;
  let shared = first.length;
  for (let member = 1; member < group.length && shared > agreed; member++) {
    const key = keys[group[member] as number] as string;
    let at = agreed;
    while (at < shared && key.charCodeAt(at) === first.charCodeAt(at)) at++;
    shared = at;
  }
  const parts: number[][] = [];
  for (const key of group) (parts[(keys[key] as string).charCodeAt(shared) || 0] ??= []).push(key);
  return { start: first.slice(0, shared), parts: Object.values(parts) };
}
