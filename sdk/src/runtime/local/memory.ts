import { existsSync } from "node:fs";
import type { ActionView } from "../../core/action/view.ts";
import type { Waiters } from "../waiters.ts";
import { MemoryBook } from "./memory-book.ts";

/** One of the Pawlys that share a memory. */
export interface Sharer {
  waiters: Waiters<ActionView>;
  /** Puts a pending action to this Pawly's reviewer. False if it has none. */
  askReviewer(actionId: string): boolean;
}

/** What a process knows of one agent's actions. */
export interface Memory {
  book: MemoryBook;
  sharers: Set<Sharer>;
  /** The reviews that are under way, each with the Pawly whose reviewer has it. */
  hearings: Map<string, { sharer: Sharer; controller: AbortController }>;
  /** The Pawprints for whose limits the audit file has been read. */
  restoredFor: Set<string>;
}

export function newMemory({ keepsKeyed }: { keepsKeyed: boolean }): Memory {
  return {
    book: new MemoryBook(keepsKeyed),
    sharers: new Set(),
    hearings: new Map(),
    restoredFor: new Set(),
  };
}

const byAuditPath = new Map<string, Map<string, Memory>>();
const byPolicy = new WeakMap<object, Map<string, Memory>>();
let sweepAtSize = 64;

/**
 * An application may make a Pawly for each request. Those of one agent with the same audit file, or else the
 * same policy service, must still share their keys and limits.
 */
export function sharedMemory(agent: string, auditPath: string | undefined, policy: object): Memory {
  if (auditPath) forgetDeleted(byAuditPath.size < sweepAtSize ? [auditPath] : [...byAuditPath.keys()]);
  const memories =
    (auditPath ? byAuditPath.get(auditPath) : byPolicy.get(policy)) ?? new Map<string, Memory>();
  if (auditPath) byAuditPath.set(auditPath, memories);
  else byPolicy.set(policy, memories);
  const memory = memories.get(agent) ?? newMemory({ keepsKeyed: true });
  memories.set(agent, memory);
  return memory;
}

/** Deleting a file while nothing uses it is a fresh start, as it would be for a new process. */
function forgetDeleted(paths: string[]): void {
  for (const path of paths) {
    const idle = [...(byAuditPath.get(path)?.values() ?? [])].every(({ sharers }) => sharers.size === 0);
    if (idle && !existsSync(path)) byAuditPath.delete(path);
  }
  if (paths.length > 1) sweepAtSize = byAuditPath.size * 2 + 64;
}
