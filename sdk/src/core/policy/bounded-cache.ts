const MAX_KEY_LENGTH = 1000;

/** Remembers `compute`'s results. Callers choose the keys, so it starts afresh when full and skips long ones. */
export function boundedCache<T>(capacity: number, compute: (key: string) => T): (key: string) => T {
  const cache = new Map<string, T>();
  return (key) => {
    let value = cache.get(key);
    if (value !== undefined) return value;
    value = compute(key);
    if (cache.size >= capacity) cache.clear();
    if (key.length <= MAX_KEY_LENGTH) cache.set(key, value);
    return value;
  };
}
