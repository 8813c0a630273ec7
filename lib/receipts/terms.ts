import { sha256 } from "@/lib/platform/ids.ts";
import type { ActionEvent } from "@/sdk/src/core/action/event.ts";
import type { Json } from "@/sdk/src/core/json.ts";
import { nameKey } from "@/sdk/src/core/policy/names.ts";
import { indexTerms } from "@/sdk/src/core/text/search-terms.ts";

export const EXACT_FILTERS = ["agent", "capability", "run"] as const;
export type ExactFilter = (typeof EXACT_FILTERS)[number];

/** The term behind `agent:x`. No word has a space in it, and hashing bounds a value of any length. */
export function filterTerm(filter: ExactFilter, value: string): string {
  return `${filter} ${sha256(filter === "capability" ? nameKey(value) : value).slice(0, 20)}`;
}

/** Adds the words of an event by which its receipt can be found. */
export function addEventTerms(event: ActionEvent, terms: Set<string>): void {
  const { request, headline, edits, facts, answer, outcome, late_outcome, decision } = event.data;
  const searched: (Json | undefined)[] = [event.actor?.name, headline?.title, edits, facts, answer?.note];
  const { comment, grant = event.data.grant_made } = event.data;
  searched.push(comment, grant?.id, grant?.by.name);
  for (const { result, error } of [outcome ?? {}, late_outcome ?? {}] as Partial<
    NonNullable<typeof outcome>
  >[]) {
    searched.push(result, error?.message);
  }
  if (decision?.decision === "deny") searched.push(decision.message, [...decision.reason_codes]);
  if (request) {
    const { call, run_id, on_behalf_of } = request;
    searched.push(event.action_id, event.agent, run_id, on_behalf_of);
    searched.push(call.capability, call.objective, call.args, call.context, call.facts);
    terms.add(filterTerm("agent", event.agent)).add(filterTerm("capability", call.capability));
    if (run_id !== undefined) terms.add(filterTerm("run", run_id));
  }
  for (const value of searched) addValueTerms(value, terms);
}

function addValueTerms(value: Json | undefined, terms: Set<string>): void {
  if (value === undefined || value === null) return;
  if (typeof value !== "object") return indexTerms(String(value), terms);
  for (const [key, inner] of Object.entries(value)) {
    if (!Array.isArray(value)) indexTerms(key, terms);
    addValueTerms(inner, terms);
  }
}
