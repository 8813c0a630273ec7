import { onlyRow, type Queryable } from "@/lib/db/database.ts";
import type { Person } from "@/sdk/src/core/action/action.ts";
import type { JsonObject } from "@/sdk/src/core/json.ts";
import { appendParameters, withAppend } from "./append.ts";
import { lockLedger } from "./head.ts";

/** These go in the organisation's ledger, and the rest in a project's. */
export type TeamChangeType =
  | "console_set_up"
  | "invitation_created"
  | "invitation_revoked"
  | "member_joined"
  | "member_role_changed"
  | "member_projects_changed"
  | "member_removed"
  | "group_created"
  | "group_renamed"
  | "group_members_changed"
  | "group_deleted"
  | "token_created"
  | "token_revoked"
  | "password_changed"
  | "password_reset"
  | "sso_linked";

export interface Change {
  type:
    | TeamChangeType
    | "project_created"
    | "project_renamed"
    | "key_created"
    | "key_rotated"
    | "key_revoked"
    | "channel_created"
    | "channel_changed"
    | "channel_secret_rotated"
    | "channel_deleted"
    | "pawprint_published"
    | "agent_accepted"
    | `skill_${"added" | "changed" | "acknowledged" | "tested" | "removed"}`
    | "grant_revoked"
    | "receipt_erased"
    | "receipts_imported"
    | "backup_restored"
    | "retention_changed"
    | "paused"
    | "resumed";
  actor: Person;
  data: JsonObject;
}

/** Appends an administrative event, in the transaction that makes the change. A ledger has its owner's id. */
export async function recordChange(
  tx: Pick<Queryable, "sql">,
  ledgerId: string,
  change: Change,
): Promise<void> {
  const head = await lockLedger(tx, ledgerId);
  const entry = { ...change, source: "console", at: new Date(head.now).toISOString() } as const;
  onlyRow(
    await tx.sql(`${withAppend()} SELECT project_id FROM head`, appendParameters(ledgerId, head, [entry])),
  );
}
