import { refuse } from "@/lib/platform/errors.ts";
import { ACTION_STATUSES, type ActionStatus } from "@/sdk/src/core/action/action.ts";
import { queryTerms } from "@/sdk/src/core/text/search-terms.ts";
import { splitQuery } from "./query-syntax.ts";
import { EXACT_FILTERS, filterTerm } from "./terms.ts";

export interface ReceiptQuery {
  /** A receipt must have all of them. */
  terms: string[];
  /** A receipt must have one of them, if any are given. */
  statuses: ActionStatus[];
}

export function parseQuery(query: string): ReceiptQuery {
  const { text, filters } = splitQuery(query);
  const terms = queryTerms(text);
  if (text !== "" && terms.length === 0)
    refuse("invalid_query", `There is no word or number to search for in: ${text}`);
  const statuses: ActionStatus[] = [];
  for (const { name, value } of filters) {
    const exact = EXACT_FILTERS.find((filter) => filter === name);
    if (!exact && name !== "status") {
      const known = ["status", ...EXACT_FILTERS].map((filter) => `${filter}:`).join(" ");
      refuse("invalid_query", `There is no filter ${name}:. Use ${known} or put the text in quotes.`);
    }
    if (value === "") refuse("invalid_query", `The filter ${name}: needs a value right after the colon.`);
    if (exact) terms.push(filterTerm(exact, value));
    else statuses.push(...value.split(",").map(statusNamed));
  }
  return { terms, statuses };
}

function statusNamed(given: string): ActionStatus {
  const name = given.toLowerCase().replaceAll(/[- ]/g, "_");
  // The SDK's word for it.
  if (name === "needs_review") return "pending";
  return (
    ACTION_STATUSES.find((status) => status === name) ??
    refuse("invalid_query", `There is no status ${given}. Use one of: ${ACTION_STATUSES.join(", ")}.`)
  );
}
