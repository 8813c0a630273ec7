import { z } from "zod";
import { operation, type ProjectScope } from "@/lib/access/scope.ts";
import { isoTime } from "@/lib/db/database.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { instant, wholePage, type Page } from "@/lib/platform/fields.ts";
import type { Rules } from "@/sdk/src/core/action/rules.ts";
import { draftSchema, findDraft } from "./drafts.ts";
import { rulesAt } from "./rules.ts";
import { findVersion, versionTextSchema } from "./versions.ts";

export const agentSchema = z
  .object({
    agent: z.string(),
    kind: z
      .enum(["published", "file_only", "managed", "draft"])
      .describe("`managed` last asked with no file. `draft` has neither asked nor been published."),
    version: z.int().describe("The one that governs; 0 when none is published."),
    published_at: instant.nullable(),
    file_hash: z.string().nullable().describe("Of the file that it last asked with."),
    file_differs: z.boolean().describe("That file is not the published text."),
    seen_at: instant.nullable().describe("When it last asked, to the minute."),
    drafts: z.array(z.object({ by: z.string(), mine: z.boolean() })),
  })
  .meta({ id: "Agent" });
export type AgentView = z.infer<typeof agentSchema>;

export const fileSchema = z.object({ hash: z.string(), source: z.string(), reported_at: instant });
export type FileView = z.infer<typeof fileSchema>;

export const pawprintSchema = agentSchema.extend({
  published: versionTextSchema.nullable(),
  file: fileSchema.nullable(),
  draft: draftSchema.nullable().describe("Your own."),
});
export type PawprintView = z.infer<typeof pawprintSchema>;

/** An SDK reads its file without a byte order mark, and git may change its line ends. */
const plain = (column: string): string => `rtrim(translate(${column}, chr(13) || chr(65279), ''), chr(10))`;

/** Of every agent, or with $3 of that one, whether or not anything is known of it. */
const AGENTS = `
  WITH names AS (
    SELECT agent FROM pawprint_versions WHERE project_id = $1 AND $3 = ''
    UNION SELECT agent FROM pawprint_uses WHERE project_id = $1 AND $3 = ''
    UNION SELECT agent FROM pawprint_drafts WHERE project_id = $1 AND $3 = '' AND user_id = $2
    UNION SELECT $3 WHERE $3 <> ''
  )
  SELECT n.agent,
    CASE WHEN u.file_hash = '' THEN 'managed' WHEN v.version IS NOT NULL THEN 'published'
      WHEN u.file_hash IS NOT NULL THEN 'file_only' ELSE 'draft' END AS kind,
    coalesce(v.version, 0) AS version, ${isoTime("v.created_at")} AS published_at,
    nullif(u.file_hash, '') AS file_hash, ${isoTime("u.at")} AS seen_at,
    coalesce(${plain("u.source")} <> ${plain("v.source")}, false) AS file_differs,
    (SELECT coalesce(json_agg(json_build_object('by', email, 'mine', d.user_id = $2) ORDER BY email), '[]')::text
      FROM pawprint_drafts d JOIN users ON users.id = d.user_id JOIN memberships m ON m.user_id = d.user_id
      WHERE d.project_id = $1 AND d.agent = n.agent) AS drafts
  FROM names n
  LEFT JOIN LATERAL (
    SELECT * FROM pawprint_versions WHERE project_id = $1 AND agent = n.agent ORDER BY version DESC LIMIT 1
  ) v ON true
  LEFT JOIN LATERAL (
    SELECT u.file_hash, u.at, f.source FROM pawprint_uses u
    LEFT JOIN pawprint_files f ON f.project_id = $1 AND f.hash = u.file_hash AND f.agent = u.agent
    WHERE u.project_id = $1 AND u.agent = n.agent AND (u.file_hash = '' OR f.hash IS NOT NULL)
    ORDER BY u.at DESC LIMIT 1
  ) u ON true
  ORDER BY n.agent`;

async function agentsOf({ platform, project, user }: ProjectScope, only = ""): Promise<AgentView[]> {
  type Row = Omit<AgentView, "drafts"> & { drafts: string };
  const rows = await platform.db.sql<Row>(AGENTS, [project.id, user.id, only]);
  return rows.map((row) => ({ ...row, drafts: JSON.parse(row.drafts) as AgentView["drafts"] }));
}

export const listAgents = operation(
  "pawprints:read",
  async (scope: ProjectScope, _input: object): Promise<Page<AgentView>> => wholePage(await agentsOf(scope)),
);

/** The Pawprints that now govern each agent that has any: the file that it last asked with, and the published one. */
export async function rulesInForce(scope: ProjectScope, only?: string): Promise<Map<string, Rules>> {
  const { platform, project } = scope;
  const inForce = new Map<string, Rules>();
  for (const { agent, file_hash, version } of await agentsOf(scope, only)) {
    if (file_hash === null && version === 0) continue;
    const address = {
      projectId: project.id,
      agent,
      fileHash: file_hash ?? undefined,
      publishedVersion: version,
    };
    inForce.set(agent, await rulesAt(platform, platform.db, address));
  }
  return inForce;
}

/** An agent that nothing is known of has nulls, so that its first Pawprint starts like any other. */
export const getPawprint = operation(
  "pawprints:read",
  async (scope: ProjectScope, { agent }: { agent: string }): Promise<PawprintView> => {
    const [view] = (await agentsOf(scope, agent)) as [AgentView];
    return {
      ...view,
      published: await findVersion(scope, agent, view.version),
      file: view.file_hash === null ? null : await getFile(scope, { agent, hash: view.file_hash }),
      draft: await findDraft(scope.platform.db, {
        projectId: scope.project.id,
        agent,
        userId: scope.user.id,
      }),
    };
  },
);

export const getFile = operation(
  "pawprints:read",
  async (
    { platform, project }: ProjectScope,
    { agent, hash }: { agent: string; hash: string },
  ): Promise<FileView> => {
    const file = await platform.db.prisma.pawprintFile.findFirst({
      where: { projectId: project.id, agent, hash },
    });
    if (!file) refuse("not_found", `${agent} has reported no such file.`);
    return { hash, source: file.source, reported_at: file.createdAt.toISOString() };
  },
);
