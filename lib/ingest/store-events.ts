import { commit, type Batch } from "@/lib/actions/commit.ts";
import { sha256 } from "@/lib/platform/ids.ts";
import { perConsole, type Platform } from "@/lib/platform/platform.ts";
import type { ActionEvent } from "@/sdk/src/core/action/event.ts";
import { report } from "@/sdk/src/core/action/report.ts";
import { Rules } from "@/sdk/src/core/action/rules.ts";
import { parsePawprint } from "@/sdk/src/core/pawprint/parse.ts";
import { attempt, isRefusal, type Refusal } from "@/sdk/src/core/refusal.ts";
import { dateEvent } from "./date-event.ts";
import { maskEvent } from "./mask-event.ts";

export interface Destination {
  platform: Platform;
  projectId: string;
  source: "agent" | "import";
}

/** For an agent with nothing published: the built-in list alone. */
const builtInRules = perConsole(
  "built-in rules",
  () => new Rules({ file: { pawprint: parsePawprint("id: unpublished"), hash: "" } }, sha256),
);

/** For each event, whether it was new, or why it can't be taken. */
export async function storeEvents(to: Destination, events: ActionEvent[]): Promise<(boolean | Refusal)[]> {
  const { platform, projectId, source } = to;
  const agents = [...new Set(events.map(({ agent }) => agent))];
  const ids = events.map(({ action_id }) => action_id);
  const newIds = ids.filter((_, index) => events[index]?.version === 1);
  const run = async ({ book, rulesFor }: Batch): Promise<(boolean | Refusal)[]> => {
    const published = new Map<string, Rules>();
    for (const agent of agents)
      if (book.policyOf(agent).version > 0) published.set(agent, await rulesFor(agent, undefined));
    const found = new Map<string, readonly string[]>();
    return events.map((event) => {
      const rules = published.get(event.agent) ?? builtInRules(platform);
      const recorded = dateEvent(maskEvent(rules, event, found), source, book.now);
      return attempt(() => report(book, event.agent, recorded, source));
    });
  };
  try {
    return await commit(platform, projectId, { needs: { agents, ids, newIds }, run });
  } catch (error) {
    // Short events can continue actions that are too large to read together.
    if (!isRefusal(error) || error.code !== "body_too_large" || events.length === 1) throw error;
    const half = Math.ceil(events.length / 2);
    return [
      ...(await storeEvents(to, events.slice(0, half))),
      ...(await storeEvents(to, events.slice(half))),
    ];
  }
}
