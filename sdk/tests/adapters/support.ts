import { expect } from "vitest";
import { AuditService, ReviewService } from "../../src/index.ts";
import { eventsIn, localAgent, scratchPath } from "../runtime/support.ts";

export const containing = (text) => expect.stringContaining(text);

export function agent(answer = () => true) {
  const path = scratchPath("audit.jsonl");
  const { pawly } = localAgent({ review: ReviewService.callback(answer), audit: AuditService.local(path) });
  return { pawly, events: () => eventsIn(path), last: () => eventsIn(path).at(-1) };
}
export const editing = (args) => () => ({ approved: true, args });
