import type { Queryable } from "@/lib/db/database.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { canonicalJson, type Json } from "@/sdk/src/core/json.ts";
import { MAX_DEFINITION_LENGTH } from "./definition.ts";

/** Equal for equal definitions, whatever the order of their keys. */
export function definitionText(definition: object): string {
  const text = canonicalJson(JSON.parse(JSON.stringify(definition)) as Json);
  return text.length > MAX_DEFINITION_LENGTH
    ? refuse("invalid_skill", `Its definition is over the limit of ${MAX_DEFINITION_LENGTH} characters.`)
    : text;
}

const OPEN = `INSERT INTO skill_use_cursors AS c (project_id) VALUES ($1)
  ON CONFLICT (project_id) DO UPDATE SET position = c.position RETURNING project_id`;

/** Starts the roll-up of the project's use, and keeps other writers of its catalog waiting until `tx` ends. */
export async function lockCatalog(tx: Queryable, projectId: string): Promise<void> {
  await tx.sql(OPEN, [projectId]);
}
