/** The result, or undefined if it throws: for when a failure only means that there is nothing to be had. */
export function orNothing<T>(get: () => T): T | undefined {
  try {
    return get();
  } catch {
    return undefined;
  }
}
