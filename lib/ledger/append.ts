import { randomUUID } from "node:crypto";
import { PackedRows } from "@/lib/db/packed-rows.ts";
import { sha256 } from "@/lib/platform/ids.ts";
import type { EventSource } from "@/sdk/src/core/action/action.ts";
import type { Head } from "./head.ts";

interface Entry {
  type: string;
  source: EventSource;
  action_id?: string;
}

const ROWS = new PackedRows<{ entry: Entry; seq: number; salt: string; content: string }>({
  seq: ["bigint", ({ seq }) => seq],
  action_id: ["text", ({ entry }) => entry.action_id],
  type: ["text", ({ entry }) => entry.type],
  source: ["text", ({ entry }) => entry.source],
  hash: ["text", ({ salt, content }) => sha256(salt + content)],
  salt: ["text", ({ salt }) => salt],
  content: ["text", ({ content }) => content],
});

/**
 * The start of a statement that appends to the ledger, with `appendParameters` as $1 to $5. `head` has a row
 * only if nobody wrote since the head was read, and `condition` holds; whatever else the statement writes must
 * depend on it.
 */
export function withAppend(condition = "true"): string {
  return `
  WITH head AS (
    UPDATE ledger_heads SET version = version + 1, size = $3::text::bigint
    WHERE project_id = $1 AND version = $2::text::bigint AND ${condition}
    RETURNING project_id, version, size
  ), appended AS (
    INSERT INTO ledger_events (project_id, seq, action_id, type, source, recorded_at, content_hash, salt, content)
    SELECT head.project_id, e.seq, e.action_id, e.type, e.source, $4::text::timestamptz, e.hash, e.salt, e.content
    FROM head, ${ROWS.from(5)} e
  )`;
}

export function appendParameters(projectId: string, head: Head, entries: readonly Entry[]): string[] {
  const rows = entries.map((entry, index) => ({
    entry,
    seq: head.size + index + 1,
    // Without a salt, the hash of erased content could be matched by guessing.
    salt: randomUUID(),
    content: JSON.stringify(entry),
  }));
  const size = head.size + entries.length;
  return [projectId, String(head.version), String(size), new Date(head.now).toISOString(), ROWS.pack(rows)];
}
