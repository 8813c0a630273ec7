const MOST_ENTRIES = 4096;
const LONGEST_KEY = 256;

/** Remembers a pure function of a short string. It forgets everything when full, so memory stays flat. */
export function memoise<T extends NonNullable<unknown> | null>(
  compute: (key: string) => T,
): (key: string) => T {
  const results = new Map<string, T>();
  return (key) => {
    if (key.length > LONGEST_KEY) return compute(key);
    let result = results.get(key);
    if (result === undefined) {
      if (results.size === MOST_ENTRIES) results.clear();
      // A slice of a long text would keep all of that text alive, so the cache holds a copy.
      const copy = [...key].join("");
      result = compute(copy);
      results.set(copy, result);
    }
    return result;
  };
}

/** Builds a table on first use, which keeps importing the SDK cheap. */
export function lazy<T extends object>(build: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= build());
}

export function wordSet(words: string): () => ReadonlySet<string> {
  return lazy(() => new Set(words.trim().split(/\s+/)));
}
