import { setField, type Json, type JsonObject } from "../json.ts";

export type Path = (string | number)[];

/** `path` is reused from call to call: copy it to keep it. It holds the rewritten keys. */
export interface Rewriter {
  key(key: string): string;
  /** What replaces a member whole, or undefined to look inside it. The path ends with its key or index. */
  member(value: Json, owner: JsonObject | Json[], path: Path): Json | undefined;
  /** `field` is the nearest key above the value. */
  scalar(value: string | number, field: string, path: Path): Json;
}

/** Copy on write: whatever holds no change is returned as the same object. */
export function rewrite(value: Json, rewriter: Rewriter, field = "", path: Path = []): Json {
  if (typeof value === "string" || typeof value === "number") return rewriter.scalar(value, field, path);
  if (typeof value !== "object" || value === null) return value;
  return Array.isArray(value)
    ? rewriteArray(value, rewriter, field, path)
    : rewriteObject(value, rewriter, path);
}

function rewriteArray(items: Json[], rewriter: Rewriter, field: string, path: Path): Json[] {
  let copy: Json[] | undefined;
  for (let index = 0; index < items.length; index++) {
    const item = items[index] as Json;
    path.push(index);
    const next = rewriter.member(item, items, path) ?? rewrite(item, rewriter, field, path);
    path.pop();
    if (!Object.is(next, item)) (copy ??= [...items])[index] = next;
  }
  return copy ?? items;
}

function rewriteObject(object: JsonObject, rewriter: Rewriter, path: Path): JsonObject {
  const keys = Object.keys(object);
  let copy: JsonObject | undefined;
  let freeKey: ((wanted: string) => string) | undefined;
  for (let index = 0; index < keys.length; index++) {
    const key = keys[index] as string;
    const value = object[key] as Json;
    let nextKey = rewriter.key(key);
    if (nextKey !== key) nextKey = (freeKey ??= keyAllocator(keys))(nextKey);
    path.push(nextKey);
    const next = rewriter.member(value, object, path) ?? rewrite(value, rewriter, nextKey, path);
    path.pop();
    if (!copy && (nextKey !== key || !Object.is(next, value))) {
      copy = {};
      for (const earlier of keys.slice(0, index)) setField(copy, earlier, object[earlier] as Json);
    }
    if (copy) setField(copy, nextKey, next);
  }
  return copy ?? object;
}

/** Two masked keys may come out the same. Numbering them keeps one field from hiding another. */
export function keyAllocator(existing: readonly unknown[]): (wanted: string) => string {
  const taken = new Set(existing);
  const counts = new Map<string, number>();
  return (wanted) => {
    let key = wanted;
    let count = counts.get(wanted) ?? 1;
    while (taken.has(key)) key = `${wanted} (${++count})`;
    counts.set(wanted, count);
    taken.add(key);
    return key;
  };
}
