import { existsSync } from "node:fs";
import type { ActionView } from "../../core/action/view.ts";
import type { Waiters } from "../waiters.ts";
import { MemoryBook, type MemoryBookOptions } from "./memory-book.ts";

/** What a process knows of one agent's actions. */
export interface Memory {
  book: MemoryBook;
  /** Those of each Pawly that shares it. */
  waiters: Set<Waiters<ActionView>>;
  /** Whether the audit file's use of the limits has been read in. */
  restored: boolean;
}

export function newMemory(options: MemoryBookOptions): Memory {
  return { book: new MemoryBook(options), waiters: new Set(), restored: false };
}

const byAuditPath = new Map<string, Map<string, Memory>>();
const byPolicy = new WeakMap<object, Map<string, Memory>>();

export interface MemoryOwner {
  pawprintHash: string;
  auditPath: string | undefined;
  /** The PolicyService. */
  policy: object;
}

/**
 * An application may make a Pawly for each request. Those with the same Pawprint and the same audit file, or
 * else the same policy service, must still share their keys and limits.
 */
export function sharedMemory(
  { pawprintHash, auditPath, policy }: MemoryOwner,
  options: MemoryBookOptions,
): Memory {
  const memories =
    (auditPath ? byAuditPath.get(auditPath) : byPolicy.get(policy)) ?? new Map<string, Memory>();
  if (auditPath) byAuditPath.set(auditPath, memories);
  else byPolicy.set(policy, memories);

  const key = `${pawprintHash} ${options.keepsPending}`;
  const known = memories.get(key);
  // Deleting the file while nothing uses it is a fresh start, as it would be for a new process.
  const isStale = auditPath !== undefined && known?.waiters.size === 0 && !existsSync(auditPath);
  const memory = known && !isStale ? known : newMemory(options);
  memories.set(key, memory);
  return memory;
}
