/** Remembers a pure function of a string, unless that is long. It forgets everything when full, so memory stays flat. */
export function boundedCache<T>(
  capacity: number,
  compute: (key: string) => T,
  longestKey = 1000,
): (key: string) => T {
  const results = new Map<string, T>();
  return (key) => {
    if (key.length > longestKey) return compute(key);
    let result = results.get(key);
    if (result === undefined) {
      if (results.size >= capacity) results.clear();
      // A slice of a long text would keep all of that text alive, so the cache holds a copy.
      const copy = [...key].join("");
      result = compute(copy);
      results.set(copy, result);
    }
    return result;
  };
}

/** For a function of a word or a name. */
export function memoise<T extends NonNullable<unknown> | null>(
  compute: (key: string) => T,
): (key: string) => T {
  return boundedCache(4096, compute, 256);
}

/** Builds a table on first use, which keeps importing the SDK cheap. */
export function lazy<T extends object>(build: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= build());
}

export function wordSet(words: string): () => ReadonlySet<string> {
  return lazy(() => new Set(words.trim().split(/\s+/)));
}
