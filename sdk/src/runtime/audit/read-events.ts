import { ACTION_STATUSES } from "../../core/action/action.ts";
import type { ActionEvent } from "../../core/action/event.ts";
import { isJsonObject, parseJsonObject, type JsonObject } from "../../core/json.ts";
import { readLines } from "./read-lines.ts";

const CLOSE_ENOUGH_BYTES = 64 * 1024;

/** A byte before which every event is older than `time`. The file is in order of time, so it is bisected. */
export function offsetBefore(path: string, size: number, time: number): number {
  let [low, high] = [0, time > 0 ? size : 0];
  while (high - low > CLOSE_ENOUGH_BYTES) {
    const middle = Math.floor((low + high) / 2);
    if (firstTimeFrom(path, middle) < time) low = middle;
    else high = middle;
  }
  return low;
}

function firstTimeFrom(path: string, from: number): number {
  for (const { text } of readLines(path, Infinity, from)) {
    const event = asEvent(parseJsonObject(text ?? ""));
    if (event) return Date.parse(event.at);
  }
  return Infinity;
}

/** The line's event, if it is one that the agent decided by itself. */
export function localEventOf(text: string, agent: string): ActionEvent | undefined {
  const event = asEvent(parseJsonObject(text));
  return event?.agent === agent && event.source === "agent" ? event : undefined;
}

/** Without parsing the line, which costs many times more. */
export function actionIdOf(text: string): string {
  return /"action_id":\s*"([^"]*)"/.exec(text)?.[1] ?? "";
}

export function asEvent(value: JsonObject | undefined): ActionEvent | undefined {
  if (typeof value?.action_id !== "string" || !isJsonObject(value.data)) return undefined;
  const event = value as unknown as ActionEvent;
  const { version, status, capability, at } = event;
  const hasText = typeof capability === "string" && typeof at === "string" && !Number.isNaN(Date.parse(at));
  return hasText && Number.isInteger(version) && ACTION_STATUSES.includes(status) ? event : undefined;
}
