import type { Command } from "../protocol/commands.ts";
import type { Book } from "./book.ts";
import type { Digest } from "./identity.ts";

// A proposal can arrive after its sender has given up. Once a caller has been told that its id is unknown, which is
// final, it must open no review. Such an id is kept among the idempotency keys.

export function closesId(command: Command): boolean {
  return command.op === "cancel" || (command.op === "read" && command.final === true);
}

export function closedIdKey(digest: Digest, agent: string, actionId: string): string {
  return digest(`closed ${agent} ${actionId}`);
}

export function isClosedId(book: Book, agent: string, actionId: string): boolean {
  return book.source === "console" && book.findKey(closedIdKey(book.digest, agent, actionId)) !== undefined;
}

export function closeIfUnknown(book: Book, agent: string, actionId: string): void {
  if (book.source !== "console" || book.find(actionId) || isClosedId(book, agent, actionId)) return;
  book.bindKey(closedIdKey(book.digest, agent, actionId), { action_id: actionId, fingerprint: "" });
}
