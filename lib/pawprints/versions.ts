import { z } from "zod";
import { operation, type ProjectScope } from "@/lib/access/scope.ts";
import type { Queryable } from "@/lib/db/database.ts";
import type { PawprintVersion } from "@/lib/db/generated/client.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { instant, type Page, type pageQuery } from "@/lib/platform/fields.ts";

const LAST_VERSION = 2 ** 31 - 1;
export const versionNumber = z.int().min(1).max(LAST_VERSION);

export const versionSchema = z
  .object({
    version: z.int(),
    note: z.string().nullable(),
    restores: z.int().nullable().describe("The version that a rollback brought back."),
    pushed: z.boolean().describe("It came by `pawly push`."),
    published_by: z.string(),
    published_at: instant,
  })
  .meta({ id: "PawprintVersion" });
export type VersionView = z.infer<typeof versionSchema>;

export const versionTextSchema = versionSchema.extend({ source: z.string() });
export type VersionText = z.infer<typeof versionTextSchema>;

/** Newest first. */
export const listVersions = operation(
  "pawprints:read",
  async (
    { platform: { db }, project }: ProjectScope,
    { agent, cursor, limit }: z.infer<typeof pageQuery> & { agent: string },
  ): Promise<Page<VersionView>> => {
    const rows = await db.prisma.pawprintVersion.findMany({
      where: {
        projectId: project.id,
        agent,
        version: { lt: Math.min(Number(cursor ?? Infinity), LAST_VERSION) },
      },
      omit: { source: true },
      orderBy: { version: "desc" },
      take: limit,
    });
    const emailOf = await emailsOf(
      db,
      rows.map(({ publishedBy }) => publishedBy),
    );
    const last = rows.at(-1)?.version ?? 1;
    return { items: rows.map((row) => viewOf(row, emailOf)), next_cursor: last > 1 ? String(last) : null };
  },
);

export const getVersion = operation(
  "pawprints:read",
  async (scope: ProjectScope, input: { agent: string; version: string }): Promise<VersionText> => {
    const { data: version } = versionNumber.safeParse(Number(input.version));
    const found = version && (await findVersion(scope, input.agent, version));
    return found || refuse("not_found", `${input.agent} has no version ${input.version}.`);
  },
);

/** With no number, the one that governs. */
export async function findVersion(
  { platform: { db }, project }: ProjectScope,
  agent: string,
  version?: number,
): Promise<VersionText | null> {
  const row = await db.prisma.pawprintVersion.findFirst({
    where: { projectId: project.id, agent, version },
    orderBy: { version: "desc" },
  });
  return row && { ...viewOf(row, await emailsOf(db, [row.publishedBy])), source: row.source };
}

async function emailsOf({ prisma }: Queryable, ids: string[]): Promise<Map<string, string>> {
  const users = await prisma.user.findMany({ where: { id: { in: ids } }, select: { id: true, email: true } });
  return new Map(users.map(({ id, email }) => [id, email]));
}

function viewOf(row: Omit<PawprintVersion, "source">, emails: Map<string, string>): VersionView {
  const { version, note, restores, pushed, publishedBy, createdAt } = row;
  const published_by = emails.get(publishedBy) ?? "a former member";
  return { version, note, restores, pushed, published_by, published_at: createdAt.toISOString() };
}
