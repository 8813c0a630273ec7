import { onlyRow, type Queryable } from "@/lib/db/database.ts";
import type { Person } from "@/sdk/src/core/action/action.ts";
import type { JsonObject } from "@/sdk/src/core/json.ts";
import { appendParameters, WITH_APPEND } from "./append.ts";
import { lockLedger } from "./head.ts";

export interface Change {
  type:
    | "project_created"
    | "project_renamed"
    | "key_created"
    | "key_rotated"
    | "key_revoked"
    | "pawprint_published"
    | "grant_revoked"
    | "paused"
    | "resumed";
  actor: Person;
  data: JsonObject;
}

/** Appends an administrative event, in the transaction that makes the change. */
export async function recordChange(tx: Queryable, projectId: string, change: Change): Promise<void> {
  const head = await lockLedger(tx, projectId);
  const entry = { ...change, source: "console", at: new Date(head.now).toISOString() } as const;
  onlyRow(
    await tx.sql(`${WITH_APPEND} SELECT project_id FROM head`, appendParameters(projectId, head, [entry])),
  );
}
