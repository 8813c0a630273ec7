import { addEncoded, countDocs, noDocs } from "./index/doc-set.ts";
import { readValueKey, pathKey, unescapeKey, valuesFrom } from "./index/keys.ts";
import { livingDocs } from "./index/segments.ts";
import { isFieldPath } from "./language/filters.ts";
import type { Search } from "./search.ts";

/** Suggestions come from the newest segments, and from one read of each. */
const SEGMENTS_READ = 32;

/** A name as it was spelled, or a field's value as it is compared. Undefined if it was too long to keep. */
export function valueOfKey(field: string, key: string): string | undefined {
  const { value, detail, isCut } = readValueKey(key);
  if (!isFieldPath(field)) return detail;
  return isCut ? undefined : value;
}

async function commonest(
  { reader, segments }: Search,
  prefix: string,
  read: (key: string) => string | undefined,
): Promise<string[]> {
  const counts = new Map<string, number>();
  await Promise.all(
    segments.slice(0, SEGMENTS_READ).map(async (segment) => {
      const living = livingDocs(segment);
      for await (const entries of reader.scan(segment, prefix)) {
        for (const [key, docs] of entries.slice(0, 200)) {
          const text = read(key);
          const count = countDocs(addEncoded(noDocs(segment.size), docs), living);
          if (text !== undefined && count > 0) counts.set(text, (counts.get(text) ?? 0) + count);
        }
        break;
      }
    }),
  );
  return [...counts].sort((a, b) => b[1] - a[1]).map(([text]) => text);
}

/** Values that recent receipts have, the commonest first. */
export function knownValues(search: Search, field: string, start = ""): Promise<string[]> {
  return commonest(search, valuesFrom(field, start), (key) => valueOfKey(field, key));
}

export function knownPaths(search: Search, start: string): Promise<string[]> {
  return commonest(search, pathKey(start), (key) => unescapeKey(key.slice(1)));
}
