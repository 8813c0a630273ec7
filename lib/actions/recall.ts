import { LRUCache } from "lru-cache";
import type { Head } from "@/lib/ledger/head.ts";
import { weigh } from "@/lib/platform/json-weight.ts";
import { perConsole, type Platform } from "@/lib/platform/platform.ts";
import type { BatchBook } from "./batch-book.ts";
import { needed, type Loaded, type Needs } from "./load-batch.ts";

/** How long this process's clock may stand in for the database's. */
const CLOCK_TRUSTED_MS = 1_000;
const MOST_AGENTS = 100;
const MOST_WEIGHT = 48 * 2 ** 20;

interface Project {
  head: Head;
  /** When `head.now` was read, by `performance.now()`. */
  readAt: number;
  /** Tells the actions that are remembered from those of before another writer came. */
  era: object;
  /** Whether the last read found that nobody else had written. Beside a busy instance, every guess would fail. */
  alone: boolean;
  policies: Loaded["policies"];
}

type Running = NonNullable<ReturnType<Loaded["actions"]["get"]>> & { era: object };

const memory = perConsole("last commits", () => ({
  projects: new LRUCache<string, Project>({ max: 1_000 }),
  // With a `max`, the cache would wipe that many slots each time it became empty.
  running: new LRUCache<string, Running>({ maxSize: MOST_WEIGHT, maxEntrySize: MOST_WEIGHT / 16 }),
}));

/**
 * What a batch of new calls and their outcomes would read, going by this instance's last commit. It is only a
 * guess: the write takes effect only if the head hasn't moved and nothing that it lists as `absent` exists.
 */
export function recall(platform: Platform, projectId: string, needs: readonly Needs[]): Loaded | undefined {
  const { projects, running } = memory(platform);
  const project = projects.get(projectId);
  const elapsed = performance.now() - (project?.readAt ?? 0);
  if (!project?.alone || elapsed > CLOCK_TRUSTED_MS) return undefined;
  if (!needed(needs, "agents").every((agent) => project.policies.has(agent))) return undefined;

  const newIds = new Set(needed(needs, "newIds"));
  const actions: Loaded["actions"] = new Map();
  for (const id of needed(needs, "ids")) {
    const known = running.peek(id);
    if (known?.era === project.era) actions.set(id, known);
    else if (!newIds.has(id)) return undefined;
  }
  return {
    head: { ...project.head, now: project.head.now + Math.floor(elapsed) },
    actions,
    keys: new Map(),
    policies: project.policies,
    absent: { ids: [...newIds], keys: needed(needs, "keys"), twins: needed(needs, "twins") },
  };
}

/** The same for the batch that follows a write which is still on its way. It holds only if that write succeeds. */
export function recallAfter(
  platform: Platform,
  ahead: BatchBook,
  needs: readonly Needs[],
): Loaded | undefined {
  const guess = recall(platform, ahead.projectId, needs);
  if (guess?.head.version !== ahead.loaded.head.version) return undefined;
  if (needed(needs, "ids").some((id) => ahead.changed.has(id))) return undefined;
  const { version, size, now } = guess.head;
  return {
    ...guess,
    head: { version: version + 1, size: size + ahead.events.length, now: Math.max(now, ahead.now) },
  };
}

/** `head` is the one after the book's commit. */
export function remember(platform: Platform, book: BatchBook, head: Head): void {
  const { projects, running } = memory(platform);
  const { projectId, loaded } = book;
  const before = projects.get(projectId);
  const kept = before?.head.version === loaded.head.version ? before : undefined;
  const era = kept?.era ?? {};
  const policies = loaded.absent
    ? loaded.policies
    : new Map([...(kept?.policies ?? []), ...loaded.policies].slice(-MOST_AGENTS));
  projects.set(projectId, { head, readAt: performance.now(), era, alone: kept !== undefined, policies });
  for (const [id, { seq, action, state }] of book.changed) {
    // A reviewed action is read from the database, for its twin and its working copy.
    if (action.status !== "running" || action.working) running.delete(id);
    else running.set(id, { seq, action, era }, { size: state ? weigh(state) : 1 });
  }
}
