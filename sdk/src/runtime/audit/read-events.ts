import { open } from "node:fs/promises";
import type { ActionEvent } from "../../core/action/event.ts";
import { isJsonObject } from "../../core/json.ts";

export interface AuditLine {
  /** From 1. */
  line: number;
  /** Undefined for a line that isn't one of Pawly's events, such as one torn by a crash. */
  event: ActionEvent | undefined;
}

/** Streams an audit file, passing over blank lines. */
export async function* readEvents(path: string): AsyncGenerator<AuditLine> {
  const file = await open(path);
  try {
    let line = 0;
    for await (const text of file.readLines()) {
      line++;
      const trimmed = text.trim();
      if (trimmed !== "") yield { line, event: parseEvent(trimmed) };
    }
  } finally {
    await file.close();
  }
}

export function parseEvent(text: string): ActionEvent | undefined {
  try {
    const value: unknown = JSON.parse(text);
    const isEvent = isJsonObject(value) && typeof value.action_id === "string" && isJsonObject(value.data);
    return isEvent ? (value as unknown as ActionEvent) : undefined;
  } catch {
    return undefined;
  }
}
