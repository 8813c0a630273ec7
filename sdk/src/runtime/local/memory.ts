import { existsSync } from "node:fs";
import type { ActionView } from "../../core/action/view.ts";
import { GateMemory } from "../../core/gate/gate-memory.ts";
import { sha256 } from "../crypto.ts";
import { entryOf } from "../entry-of.ts";
import type { Waiters } from "../waiters.ts";
import { MemoryBook } from "./memory-book.ts";
import { SharedFile } from "./shared-file.ts";

/** One of the Pawlys that share a memory. */
export interface Sharer {
  waiters: Waiters<ActionView>;
  /** Puts a pending action to this Pawly's reviewer. False if it has none. */
  askReviewer(actionId: string): boolean;
}

/** What a process knows of one agent's actions. It refers to a Pawly only while that one waits or reviews. */
export interface Memory {
  book: MemoryBook;
  gate: GateMemory;
  /** How many Pawlys use it and have not been closed. */
  users: number;
  /** The Pawlys that wait for each action. */
  waiting: Map<string, Set<Sharer>>;
  /** The reviews that are under way, each with the Pawly whose reviewer has it. */
  hearings: Map<string, { sharer: Sharer; controller: AbortController }>;
  /** The audit file, through which other processes share its keys and limits. */
  file?: SharedFile;
}

export function newMemory({ keepsKeyed }: { keepsKeyed: boolean }): Memory {
  return {
    book: new MemoryBook(keepsKeyed),
    gate: new GateMemory(sha256),
    users: 0,
    waiting: new Map(),
    hearings: new Map(),
  };
}

/** What a Pawly was given that sets it apart from the others of its agent. */
export interface MemoryScope {
  agent: string;
  auditPath: string | undefined;
  policy: object | undefined;
  /** The project that cloud audit reports to. Two projects may each have an agent of one id. */
  project: string | undefined;
}

type Memories = Map<string, Memory>;

const byAuditPath = new Map<string, Memories>();
const byPolicy = new WeakMap<object, Memories>();
let sweepAtSize = 64;

/**
 * On the global object, because a bundler or a hot reload can load this module several times in one process.
 * Raise the number when the shape of a Memory changes.
 */
const DEFAULT_MEMORIES = Symbol.for("pawly.memories.1");
const globals = globalThis as { [DEFAULT_MEMORIES]?: Memories };

/** An application may make a Pawly for each request, and those must still share their keys, limits and reviews. */
export function sharedMemory({ agent, auditPath, policy, project }: MemoryScope): Memory {
  const memories = memoriesOf(auditPath, policy);
  const name = JSON.stringify([agent, auditPath ? undefined : project]);
  const memory = entryOf(memories, name, () => newMemory({ keepsKeyed: true }));
  if (auditPath) memory.file ??= new SharedFile(memory.book, agent, auditPath);
  return memory;
}

/** Later Pawlys with no audit file and no policy service start afresh. */
export function forgetDefaultMemories(): void {
  globals[DEFAULT_MEMORIES]?.clear();
}

function memoriesOf(auditPath: string | undefined, policy: object | undefined): Memories {
  if (auditPath) {
    forgetDeleted(byAuditPath.size < sweepAtSize ? [auditPath] : [...byAuditPath.keys()]);
    return entryOf(byAuditPath, auditPath, () => new Map());
  }
  return policy ? entryOf(byPolicy, policy, () => new Map()) : (globals[DEFAULT_MEMORIES] ??= new Map());
}

/** Deleting a file while nothing uses it is a fresh start, as it would be for a new process. */
function forgetDeleted(paths: string[]): void {
  for (const path of paths) {
    const idle = [...(byAuditPath.get(path)?.values() ?? [])].every(({ users }) => users === 0);
    if (idle && !existsSync(path)) byAuditPath.delete(path);
  }
  if (paths.length > 1) sweepAtSize = byAuditPath.size * 2 + 64;
}
