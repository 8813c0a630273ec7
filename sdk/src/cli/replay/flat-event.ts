import { isJsonObject, type JsonObject } from "../../core/json.ts";
import type { LoggedCall, Step } from "./logged-calls.ts";

const SUCCESSES: unknown[] = ["success", "succeeded", "completed", "executed", "ok"];

/**
 * Reads a line of the kind that agentwall logs: one whole call, with its approval and its outcome. A call is
 * replayed only if the line plainly says both. Undefined if it is no such line.
 */
export function readFlatEvent(event: JsonObject, line: number): Step[] | undefined {
  const {
    tool_name: capability = event.tool,
    arguments: args = event.args,
    approved,
    classification,
  } = event;
  if (typeof capability !== "string" || !isJsonObject(args) || typeof approved !== "boolean")
    return undefined;
  const { success, status = event.outcome, error } = event;
  // Without a word on the outcome, leaving the call out in silence would pass for a faithful replay.
  if (approved && success === undefined && status === undefined && !error) return undefined;
  if (/roll_?back|rolled_?back/i.test(String([event.event, event.event_type, event.type, status]))) return [];

  const at =
    typeof event.timestamp === "number" ? event.timestamp * 1_000 : Date.parse(String(event.timestamp));
  const logged: LoggedCall = {
    id: undefined,
    call: {
      capability,
      args,
      context: {},
      constraints: {},
      facts: classification ? { classification } : undefined,
    },
    at: at || Date.now(),
    decision: !approved || classification === "destructive" ? "require_approval" : "allow",
  };
  const asked: Step = { kind: "asked", line, logged };
  const succeeded =
    approved && !error && (success === undefined ? SUCCESSES.includes(status) : success === true);
  return succeeded ? [asked, { kind: "completed", line, logged, args }] : [asked];
}
