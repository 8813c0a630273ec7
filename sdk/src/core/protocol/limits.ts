const MEGABYTE = 1024 * 1024;

export const MAX_BODY_BYTES = 8 * MEGABYTE;
/** For each of a call's arguments, context, constraints and facts, as JSON. */
export const MAX_PART_BYTES = MEGABYTE;
export const MAX_DEPTH = 64;
/** For capabilities, agents, run ids, idempotency keys and people. */
export const MAX_NAME_LENGTH = 512;
export const MAX_OBJECTIVE_LENGTH = 100_000;
export const MAX_NOTE_LENGTH = 4_000;
export const MAX_COMMANDS = 1_000;
/** An agent with more requests than this in review is refused further ones. */
export const MAX_PENDING = 10_000;
export const MAX_WATCHED_ACTIONS = 10_000;
export const MAX_WORK = 32;

export const DEFAULT_LEASE_MS = 30_000;
export const MIN_LEASE_MS = 500;
export const MAX_LEASE_MS = 3_600_000;
/** Under the 30 seconds after which many proxies drop a silent request. */
export const MAX_HOLD_MS = 25_000;
