import type { Alert } from "../call.ts";

export type Effect = "allow" | "require_approval" | "deny";

/** The SDK's own file, or the version published in the console. */
export const PAWPRINT_ORIGINS = ["file", "published"] as const;
export type PawprintOrigin = (typeof PAWPRINT_ORIGINS)[number];

export interface Reason {
  code: string;
  effect: Effect;
  message: string;
  /**
   * Names the reason across evaluations, whatever its line or Pawprint version. An approval covers the keys
   * that were shown, so a new key at claim time sends the action back to review.
   */
  key: string;
  origin?: PawprintOrigin;
  line?: number;
  /** The Pawprint entry that matched, in short. */
  entry?: string;
  /** How many different people must approve; 1 when left out. */
  approvals?: number;
  /** The group that they must belong to; any reviewer when left out. */
  reviewers?: string;
}

export interface Decision {
  decision: Effect;
  /** Everything that matched, strictest first. */
  reasons: readonly Reason[];
  reason_codes: readonly string[];
  /** A sentence that a model can act on. */
  message: string;
  /** From 0 to 1. */
  risk_score: number;
  /** How long a review stays open; set with `require_approval`. */
  expires_after_ms?: number;
  alerts?: readonly Alert[];
}

/** What one call would use of one limit. */
export interface Charge {
  /** The limit's name and the value of its `per`. It stays the same across Pawprint versions. */
  bucket: string;
  amount: number;
  /** False when a failed call gives its share back. */
  count_failed: boolean;
}

/** How much of a bucket was used in the last `windowMs`, or ever. */
export type Usage = (bucket: string, windowMs: number | undefined) => number;
