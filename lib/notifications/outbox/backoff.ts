const MINUTE = 60;
const HOUR = 60 * MINUTE;

/** The waits between twelve attempts, which add up to about a day. */
const WAITS = [
  5,
  30,
  2 * MINUTE,
  5 * MINUTE,
  15 * MINUTE,
  30 * MINUTE,
  HOUR,
  2 * HOUR,
  4 * HOUR,
  8 * HOUR,
  8 * HOUR,
];
const LONGEST_RETRY_AFTER = 24 * HOUR;
/** So that what failed together doesn't come back together. */
const JITTER = 0.1;

/** In seconds, or undefined once the attempts are used up. A `Retry-After` header can only lengthen it. */
export function waitAfter(attempts: number, retryAfter = ""): number | undefined {
  const wait = WAITS[attempts - 1];
  if (wait === undefined) return undefined;
  const asked = /^\d+$/.test(retryAfter) ? Number(retryAfter) : (Date.parse(retryAfter) - Date.now()) / 1000;
  return Math.max(wait * (1 + Math.random() * JITTER), Math.min(asked || 0, LONGEST_RETRY_AFTER));
}
