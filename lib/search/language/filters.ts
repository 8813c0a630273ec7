// The search box reads this too.
import { ACTION_STATUSES, EVENT_SOURCES, EXECUTORS } from "@/sdk/src/core/action/action.ts";
import { EVENT_TYPES } from "@/sdk/src/core/action/event.ts";

export interface FilterKind {
  takes: "name" | "time" | "number" | "duration" | "path";
  meaning: string;
  /** All the values that it can have. */
  values?: readonly string[];
  /** A receipt has just one, so giving the filter twice means either. */
  single?: true;
}

export const FILTERS: Readonly<Record<string, FilterKind>> = {
  status: { takes: "name", meaning: "Where it stands now", values: ACTION_STATUSES, single: true },
  capability: { takes: "name", meaning: "What was asked for", single: true },
  agent: { takes: "name", meaning: "Who asked", single: true },
  run: { takes: "name", meaning: "The conversation", single: true },
  reviewer: { takes: "name", meaning: "Who approved, rejected, edited or settled it" },
  rule: { takes: "name", meaning: "The Pawprint's entry that decided" },
  reason: { takes: "name", meaning: "A reason code" },
  decision: { takes: "name", meaning: "What the policy said", values: ["allow", "require_approval", "deny"] },
  event: { takes: "name", meaning: "A step in its timeline", values: [...EVENT_TYPES, "erased"] },
  error: { takes: "name", meaning: "The code of its error" },
  for: { takes: "name", meaning: "On whose behalf", single: true },
  source: { takes: "name", meaning: "Who vouches for it", values: EVENT_SOURCES, single: true },
  executor: { takes: "name", meaning: "What runs it", values: EXECUTORS, single: true },
  bucket: { takes: "name", meaning: "A limit's bucket that it used" },
  counted: { takes: "number", meaning: "When it used its limits, in milliseconds since 1970" },
  after: { takes: "time", meaning: "From this time on" },
  before: { takes: "time", meaning: "Up to this time" },
  on: { takes: "time", meaning: "On this day" },
  duration: { takes: "duration", meaning: "How long it ran" },
  review_time: { takes: "duration", meaning: "How long it waited for its answer" },
  risk: { takes: "number", meaning: "Its risk score, from 0 to 1" },
  version: { takes: "number", meaning: "The published Pawprint's version" },
  has: { takes: "path", meaning: "It has this field" },
};

export const FIELD_ROOTS: Readonly<Record<string, string>> = {
  args: "An argument",
  facts: "A fact",
  context: "A field of the context",
  result: "A field of the result",
};

export function filterNamed(name: string): FilterKind | undefined {
  return Object.hasOwn(FILTERS, name) ? FILTERS[name] : undefined;
}

export function isFieldPath(name: string): boolean {
  return Object.hasOwn(FIELD_ROOTS, name.split(".", 1)[0] ?? "");
}
