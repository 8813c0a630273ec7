// Reading JavaScript values that nobody vouches for.

/** Streams, emitters, promises and bytes: their fields are machinery, and a copy of one would not work. */
export function isOpaque(value: object): boolean {
  if (isPlain(value)) return false;
  if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer || value instanceof String) return true;
  return Symbol.asyncIterator in value || ["then", "pipe", "emit"].some((method) => hasMethod(value, method));
}

export function isPlain(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === Array.prototype || prototype === null;
}

function hasMethod(value: object, name: string): boolean {
  return typeof Reflect.get(value, name) === "function";
}

/** Own enumerable keys, and those that an error keeps out of sight. */
export function fieldNames(value: object): string[] {
  const keys = Object.keys(value);
  if (!(value instanceof Error)) return keys;
  const hidden = ["name", "message", "stack", "cause", "errors"].filter((key) => key in value);
  return [...new Set([...hidden, ...keys])];
}
