import { editedCall, type Action } from "@/sdk/src/core/action/action.ts";
import type { Call } from "@/sdk/src/core/call.ts";

/** The call as its record last has it: masked, edited, and with the facts of its claim. */
export function recordedCall({ record }: Action): Call {
  const { request, edits, facts = request.call.facts } = record;
  return editedCall({ call: { ...request.call, facts }, edits });
}
