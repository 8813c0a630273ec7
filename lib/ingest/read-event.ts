import { eventSchema } from "@/lib/ledger/schemas.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { agentId, describeIssues } from "@/lib/platform/fields.ts";
import { sign } from "@/lib/platform/platform.ts";
import type { ActionEvent } from "@/sdk/src/core/action/event.ts";
import { fromPython } from "@/sdk/src/core/audit/python-event.ts";
import { isJsonObject, type Json } from "@/sdk/src/core/json.ts";

/** One of the SDK's events or of Python Pawly's, checked. */
export function readEvent(secret: string, projectId: string, value: Json | undefined): ActionEvent {
  if (value === undefined) refuse("invalid_json", "It is not valid JSON.");
  if (!isJsonObject(value) || !("action_id" in value || "agent_id" in value || "outcome" in value))
    refuse("invalid_request", "It is not one of Pawly's events.");
  if ("action_id" in value && "data" in value) {
    const { data, error } = eventSchema.safeParse(value);
    return data ?? refuse("invalid_request", describeIssues(error));
  }
  // Keyed, since the id outlives masking and erasure, and a plain hash would let their work be guessed.
  const event = fromPython(value, (text) => sign(secret, "reported event", projectId + text));
  const { error } = agentId.safeParse(event.agent);
  return error ? refuse("invalid_request", `agent_id: ${describeIssues(error)}`) : event;
}
