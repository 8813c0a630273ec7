import type { Problem } from "../refusal.ts";

/** What the console made of a batch of events, or of a file. */
export interface Intake {
  accepted: number;
  /** It had them already. */
  duplicates: number;
  skipped: number;
  /** The first of the skipped ones, by their `line`, or their `index` in an array. */
  problems: (Problem & { line?: number; index?: number })[];
}
