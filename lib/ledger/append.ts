import { randomUUID } from "node:crypto";
import { sha256 } from "@/lib/platform/ids.ts";
import type { EventSource } from "@/sdk/src/core/action/action.ts";
import type { Head } from "./head.ts";

interface Entry {
  type: string;
  source: EventSource;
  action_id?: string;
}

/**
 * The start of a statement that appends to the ledger, with `appendParameters` as $1 to $5. `head` has a row
 * only if nobody wrote since the head was read; whatever else the statement writes must depend on it.
 */
export const WITH_APPEND = `
  WITH head AS (
    UPDATE ledger_heads SET version = version + 1, size = $3::text::bigint
    WHERE project_id = $1 AND version = $2::text::bigint
    RETURNING project_id
  ), appended AS (
    INSERT INTO ledger_events (project_id, seq, action_id, type, source, recorded_at, content_hash, salt, content)
    SELECT head.project_id, e.seq, e.action_id, e.type, e.source, $4::text::timestamptz, e.hash, e.salt, e.content
    FROM head, json_to_recordset($5::text::json)
      AS e (seq bigint, action_id text, type text, source text, hash text, salt text, content text)
  )`;

export function appendParameters(projectId: string, head: Head, entries: readonly Entry[]): string[] {
  const rows = entries.map((entry, index) => {
    const content = JSON.stringify(entry);
    // Without a salt, the hash of erased content could be matched by guessing.
    const salt = randomUUID();
    const { action_id, type, source } = entry;
    return {
      seq: head.size + index + 1,
      action_id,
      type,
      source,
      hash: sha256(salt + content),
      salt,
      content,
    };
  });
  const size = head.size + entries.length;
  return [
    projectId,
    String(head.version),
    String(size),
    new Date(head.now).toISOString(),
    JSON.stringify(rows),
  ];
}
