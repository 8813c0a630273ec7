import { z } from "zod";
import { operation, type ProjectScope } from "@/lib/access/scope.ts";
import type { Queryable } from "@/lib/db/database.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { instant } from "@/lib/platform/fields.ts";
import { sha256 } from "@/lib/platform/ids.ts";

/** Twice what can be published, so that a text that has outgrown the limit can still be saved and trimmed. */
export const draftText = z.string().max(2 * 1024 * 1024);

export const discardInput = z.object({
  revision: z
    .string()
    .nullish()
    .describe("That of the draft which you last read or saved, if there was one."),
});
export const draftInput = discardInput.extend({
  source: draftText.describe("It need not be valid."),
  base_version: z.int32().min(0).describe("The version that it started from; 0 for none."),
});

export const savedSchema = z.object({
  revision: z
    .string()
    .nullable()
    .describe("Null when no draft is left, as when the text is what is published."),
});
export type Saved = z.infer<typeof savedSchema>;

export const draftSchema = z.object({
  source: z.string(),
  revision: z.string(),
  base_version: z.int(),
  updated_at: instant,
});

export function revisionOf(source: string): string {
  return sha256(JSON.stringify(source));
}

const SAVE = `
  INSERT INTO pawprint_drafts AS d (project_id, agent, user_id, source, revision, base_version, updated_at)
  VALUES ($1, $2, $3, $4, $5, $6::text::int, now())
  ON CONFLICT (project_id, agent, user_id) DO UPDATE
    SET source = excluded.source, revision = excluded.revision, base_version = excluded.base_version, updated_at = now()
    WHERE d.revision IN ($7, excluded.revision)
  RETURNING revision`;

export const saveDraft = operation(
  "pawprints:publish",
  async (scope: ProjectScope, input: z.infer<typeof draftInput> & { agent: string }): Promise<Saved> => {
    const { platform, project, user } = scope;
    const { agent, source, base_version } = input;
    const latest = await platform.db.prisma.pawprintVersion.findFirst({
      where: { projectId: project.id, agent },
      orderBy: { version: "desc" },
    });
    if (latest?.source === source) return discardDraft(scope, input);
    const fields = [JSON.stringify(source), revisionOf(source), String(base_version), input.revision ?? ""];
    const [saved] = await platform.db.sql<Saved>(SAVE, [project.id, agent, user.id, ...fields]);
    return saved ?? refuseStale();
  },
);

export const discardDraft = operation(
  "pawprints:publish",
  async (scope: ProjectScope, input: z.infer<typeof discardInput> & { agent: string }): Promise<Saved> => {
    const { pawprintDraft } = scope.platform.db.prisma;
    const own = { projectId: scope.project.id, agent: input.agent, userId: scope.user.id };
    await pawprintDraft.deleteMany({ where: { ...own, revision: input.revision ?? "" } });
    return (await pawprintDraft.count({ where: own })) > 0 ? refuseStale() : { revision: null };
  },
);

export async function findDraft(
  { prisma }: Queryable,
  own: { projectId: string; agent: string; userId: string },
): Promise<z.infer<typeof draftSchema> | null> {
  const row = await prisma.pawprintDraft.findFirst({ where: own });
  if (!row) return null;
  const source = JSON.parse(row.source) as string;
  return {
    source,
    revision: row.revision,
    base_version: row.baseVersion,
    updated_at: row.updatedAt.toISOString(),
  };
}

function refuseStale(): never {
  refuse(
    "stale_draft",
    "You have another draft of this Pawprint, saved from elsewhere. Start from that one.",
  );
}
