import type { ActionEvent } from "@/sdk/src/core/action/event.ts";

export type Histories = Map<string, ActionEvent[]>;

/** Each action's events, from the lines of a ledger's export. */
export function historiesOf(ledger: string[]): Histories {
  const histories: Histories = new Map();
  for (const line of ledger.slice(1)) {
    const { action_id, content } = JSON.parse(line);
    if (action_id) histories.set(action_id, [...(histories.get(action_id) ?? []), JSON.parse(content)]);
  }
  return histories;
}

/** The last events of actions that haven't ended. A lookup whose agent was killed takes an hour to, so it is left out. */
export function unfinished(histories: Histories) {
  return [...histories.values()]
    .map((events) => events.at(-1)!)
    .filter(({ status }) => ["pending", "approved", "running", "in_doubt"].includes(status))
    .filter(({ status, source }) => !(status === "running" && source === "agent"));
}
