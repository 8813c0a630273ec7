import { eventSchema } from "@/lib/ledger/schemas.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { agentId, describeIssues, parseInput } from "@/lib/platform/fields.ts";
import { sha256 } from "@/lib/platform/ids.ts";
import { perConsole, sign, type Platform } from "@/lib/platform/platform.ts";
import type { ActionEvent } from "@/sdk/src/core/action/event.ts";
import { fromPython } from "@/sdk/src/core/audit/python-event.ts";
import { isJsonObject, type Json } from "@/sdk/src/core/json.ts";
import { memoise } from "@/sdk/src/core/text/memo.ts";

const idKey = perConsole("key of reported events", ({ secret }) => sign(secret, "reported event"));
const agentError = memoise((agent) => agentId.safeParse(agent).error ?? null);

/** One of the SDK's events or of Python Pawly's, checked. */
export function readEvent(platform: Platform, projectId: string, value: Json | undefined): ActionEvent {
  if (value === undefined) refuse("invalid_json", "It is not valid JSON.");
  if (!isJsonObject(value) || !("action_id" in value || "agent_id" in value || "outcome" in value))
    refuse("invalid_request", "It is not one of Pawly's events.");
  if ("action_id" in value && "data" in value) return parseInput(eventSchema, value);
  // Keyed, since the id outlives masking and erasure, and a plain hash would let their work be guessed.
  // An id keeps too little of the hash to extend it, so a prefix does an HMAC's job at a fraction of its cost.
  const event = fromPython(value, (text) => sha256(idKey(platform) + projectId + text));
  const error = agentError(event.agent);
  return error ? refuse("invalid_request", `agent_id: ${describeIssues(error)}`) : event;
}
