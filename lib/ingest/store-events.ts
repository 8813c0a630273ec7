import { LRUCache } from "lru-cache";
import { commit } from "@/lib/actions/commit.ts";
import type { Batch } from "@/lib/actions/draft.ts";
import { hasUnknownSecrets, noteSecrets, type KnownSecrets } from "@/lib/actions/known-secrets.ts";
import { maskEvent, withoutQuotes, type Masked } from "@/lib/actions/mask-event.ts";
import { builtInRules } from "@/lib/actions/mask-record.ts";
import { perConsole, type Platform } from "@/lib/platform/platform.ts";
import type { ActionEvent } from "@/sdk/src/core/action/event.ts";
import { report } from "@/sdk/src/core/action/report.ts";
import type { Rules } from "@/sdk/src/core/action/rules.ts";
import { attempt, isRefusal, type Refusal } from "@/sdk/src/core/refusal.ts";
import { dateEvent } from "./date-event.ts";

export interface Destination {
  platform: Platform;
  projectId: string;
  source: "agent" | "import";
}

/** By project and agent. Only a guess, so that masking needn't hold up the project's commits. */
const lastRules = perConsole("rules of the last ingest", () => new LRUCache<string, Rules>({ max: 100 }));

/** For each event, whether it was new, or why it can't be taken. */
export async function storeEvents(
  to: Destination,
  events: ActionEvent[],
  secrets: KnownSecrets,
): Promise<(boolean | Refusal)[]> {
  const { platform, projectId, source } = to;
  const agents = [...new Set(events.map(({ agent }) => agent))];
  const ids = events.map(({ action_id }) => action_id);
  const newIds = ids.filter((_, index) => events[index]?.version === 1);
  const rules = new Map(agents.map((agent) => [agent, lastRules(platform).get(projectId + agent)]));
  const maskAll = (): Masked[] =>
    events.map((event) =>
      maskEvent(rules.get(event.agent) ?? builtInRules(platform), event, (version, found) =>
        secrets.learn(event.action_id, version, found),
      ),
    );
  let masked: Masked[] | undefined = maskAll();

  const run = async ({ book, rulesFor }: Batch): Promise<(boolean | Refusal)[]> => {
    for (const agent of agents) {
      const published = book.policyOf(agent).version > 0 ? await rulesFor(agent, undefined) : undefined;
      if (published === rules.get(agent)) continue;
      rules.set(agent, published);
      lastRules(platform).set(projectId + agent, published);
      masked = undefined;
    }
    return (masked ??= maskAll()).map(({ event, known }) => {
      const safe = hasUnknownSecrets(book.find(event.action_id), known) ? withoutQuotes(event) : event;
      const isNew = attempt(() => report(book, event.agent, dateEvent(safe, source, book.now), source));
      if (isNew === true) noteSecrets(book, event.action_id, known);
      return isNew;
    });
  };
  try {
    return await commit(platform, projectId, { needs: { agents, ids, newIds }, run });
  } catch (error) {
    // Short events can continue actions that are too large to read together.
    if (!isRefusal(error) || error.code !== "body_too_large" || events.length === 1) throw error;
    const half = Math.ceil(events.length / 2);
    return [
      ...(await storeEvents(to, events.slice(0, half), secrets)),
      ...(await storeEvents(to, events.slice(half), secrets)),
    ];
  }
}
