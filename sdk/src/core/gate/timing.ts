export const TIMED_OUT = Symbol("timed out");

/** Timers overflow past this and fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export function after(ms: number, then: () => void): ReturnType<typeof setTimeout> {
  return setTimeout(then, Math.min(Math.max(ms, 0), LONGEST_TIMER_MS));
}

/** The promise's value, unless `ms` pass first. The work behind it goes on. */
export async function within<T>(ms: number, promise: Promise<T>): Promise<T | typeof TIMED_OUT> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const timeout = new Promise<typeof TIMED_OUT>((resolve) => (timer = after(ms, () => resolve(TIMED_OUT))));
  try {
    return await Promise.race([promise, timeout]);
  } finally {
    clearTimeout(timer);
  }
}

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => after(ms, resolve));
}
