import { ACTION_STATUSES } from "../../core/action/action.ts";
import type { ActionEvent } from "../../core/action/event.ts";
import { isJsonObject, type JsonObject } from "../../core/json.ts";
import { readLines } from "./read-lines.ts";

export interface AuditLine {
  /** From 1. */
  line: number;
  /** Undefined for a line that isn't one of Pawly's events, such as one torn by a crash. */
  event: ActionEvent | undefined;
}

/** Streams an audit file, passing over blank lines. */
export function* readEvents(path: string): Generator<AuditLine> {
  for (const { line, text } of readLines(path)) yield { line, event: asEvent(parseLine(text)) };
}

export function parseLine(text: string | undefined): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(text ?? "");
    return isJsonObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export function asEvent(value: JsonObject | undefined): ActionEvent | undefined {
  if (typeof value?.action_id !== "string" || !isJsonObject(value.data)) return undefined;
  const event = value as unknown as ActionEvent;
  const { version, status, capability, at } = event;
  const hasText = typeof capability === "string" && typeof at === "string" && !Number.isNaN(Date.parse(at));
  return hasText && Number.isInteger(version) && ACTION_STATUSES.includes(status) ? event : undefined;
}
