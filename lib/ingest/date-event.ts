import type { ActionEvent } from "@/sdk/src/core/action/event.ts";
import { timestamp } from "@/sdk/src/core/action/step.ts";
import type { Alert } from "@/sdk/src/core/call.ts";

const DRIFT_MS = 5 * 60_000;
/** No agent ran under Pawly before this, so a clock that says so was never set. */
const EARLIEST = Date.UTC(2020, 0);

/** A request tells of this moment and a file of the past. Any other time would hide the receipt from a search. */
export function dateEvent(event: ActionEvent, source: "agent" | "import", now: number): ActionEvent {
  const time = Date.parse(event.at);
  if (time <= now + DRIFT_MS && time >= (source === "agent" ? now - DRIFT_MS : EARLIEST)) return event;
  const alert: Alert = {
    level: "info",
    code: "time_replaced",
    message: `Its sender dated this ${event.at}. The time shown is when the console got it.`,
  };
  const { decision } = event.data;
  const noted = decision && { ...decision, alerts: [...(decision.alerts ?? []), alert] };
  return { ...event, at: timestamp(now), data: { ...event.data, decision: noted } };
}
