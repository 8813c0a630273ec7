import type { ActionEvent, EventType } from "@/sdk/src/core/action/event.ts";

const TURNS = new Set<EventType>(["review_requested", "approved", "rejected"]);

/** From the first request for review to the decision that stands. A request that is back in review has none. */
export function reviewTime(events: readonly ActionEvent[]): number | undefined {
  const asked = events.find(({ type }) => type === "review_requested");
  const last = asked && events.findLast(({ type }) => TURNS.has(type));
  if (!last || last.type === "review_requested") return undefined;
  return Math.max(0, Date.parse(last.at) - Date.parse(asked.at));
}
