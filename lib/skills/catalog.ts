import { z } from "zod";
import { operation, type ProjectScope } from "@/lib/access/scope.ts";
import type { Skill } from "@/lib/db/generated/client.ts";
import { listAgents } from "@/lib/pawprints/agents.ts";
import { pageOf, pageQuery, wholePage } from "@/lib/platform/fields.ts";
import { isJsonObject, type JsonObject } from "@/sdk/src/core/json.ts";
import { booksOf, boundaryOf, type AgentBooks } from "./boundaries.ts";
import { changesBetween } from "./changes.ts";
import { SKILL_KINDS, type SkillKind } from "./definition.ts";
import { openCredential } from "./hosted/credential.ts";
import type { HostedDefinition } from "./hosted/definition.ts";
import { LISTINGS } from "./marketplace-listings.ts";
import { requireSkill } from "./store.ts";
import { useOf, type SkillName } from "./use.ts";
import { FLAGS, skillSchema, type Flag, type SkillDetail, type SkillView, type Use } from "./views.ts";

export const searchQuery = z.object({
  q: z.string().max(500).default("").describe("Words that must all occur."),
});

export const catalogQuery = pageQuery.extend({
  ...searchQuery.shape,
  kind: z.enum(SKILL_KINDS).optional(),
  flag: z.enum(FLAGS).optional(),
});
export type CatalogQuery = z.infer<typeof catalogQuery>;

export const catalogSchema = pageOf(skillSchema).extend({
  total: z.int().describe("In the whole catalog, as are the flags' counts."),
  flagged: z.record(z.enum(FLAGS), z.int()),
  counting: z.boolean().describe("True while the figures of use have yet to take in part of the ledger."),
});
export type Catalog = z.infer<typeof catalogSchema>;

const SKILLS_AT_ONCE = 200;

interface Entry {
  row: Skill;
  definition: JsonObject;
  input: JsonObject | undefined;
  view: Omit<SkillView, "use">;
}

function entryOf({ platform }: ProjectScope, agents: AgentBooks, row: Skill): Entry {
  const definition = JSON.parse(row.definition) as JsonObject;
  const { id, name, source, revision, agent } = row;
  const kind = row.kind as SkillKind;
  const boundaries = [...agents]
    .map(([each, books]) => boundaryOf(each, books, name, kind === "hosted"))
    .filter((boundary) => kind !== "reported" || boundary.agent === agent || boundary.named);
  const hosted = kind === "hosted" ? (definition as HostedDefinition) : undefined;
  const raised: Record<Flag, boolean> = {
    changed: row.definition !== row.acknowledged,
    unnamed: !boundaries.some((each) => each.named && (kind !== "reported" || each.agent === agent)),
    needs_credential: !!hosted && hosted.auth.type !== "none" && !openCredential(platform, row, hosted),
  };
  // A bare function has no words of its own, but its agent's Pawprint may.
  const declared = agents.get(agent)?.flatMap((book) => book.declared(name) ?? []) ?? [];
  const own = definition as { description?: string; input_schema?: JsonObject };
  const view = {
    id,
    name,
    kind,
    agent: agent || undefined,
    source,
    description: own.description ?? declared.findLast((each) => each.description)?.description,
    revision,
    changed_at: row.changedAt.toISOString(),
    reported_at: row.reportedAt?.toISOString(),
    flags: FLAGS.filter((flag) => raised[flag]),
    boundaries,
  };
  return { row, definition, input: own.input_schema ?? declared.findLast((each) => each.input)?.input, view };
}

function hasWords(q: string, texts: (string | undefined)[]): boolean {
  const plain = (text: string): string => text.normalize("NFKC").toLowerCase().replace(/[_-]/g, " ");
  const text = plain(texts.join(" "));
  return plain(q)
    .split(/\s+/)
    .every((word) => text.includes(word));
}

export const listSkills = operation(
  "skills:read",
  async (scope: ProjectScope, { q, kind, flag, cursor, limit }: CatalogQuery): Promise<Catalog> => {
    const { platform, project } = scope;
    const agents = await booksOf(scope);
    const all: { row: SkillName; view: Entry["view"]; matches: boolean }[] = [];
    // Definitions can be large, so only a few are in memory at a time.
    for (let more = true; more;) {
      const rows = await platform.db.prisma.skill.findMany({
        where: { projectId: project.id },
        orderBy: [{ nameKey: "asc" }, { kind: "asc" }, { agent: "asc" }],
        skip: all.length,
        take: SKILLS_AT_ONCE,
      });
      for (const row of rows) {
        const { view, input } = entryOf(scope, agents, row);
        const fields = Object.keys(isJsonObject(input?.properties) ? input.properties : {});
        const texts = [view.name, row.nameKey, view.description, view.source, view.agent, ...fields];
        const matches =
          (!kind || view.kind === kind) && (!flag || view.flags.includes(flag)) && hasWords(q, texts);
        all.push({ row: { nameKey: row.nameKey, kind: row.kind, agent: row.agent }, view, matches });
      }
      more = rows.length === SKILLS_AT_ONCE;
    }
    const found = all.filter(({ matches }) => matches);
    const from = Number(cursor ?? 0);
    const page = found.slice(from, from + limit);
    const { uses, counting } = await useOf(
      scope,
      page.map(({ row }) => row),
    );
    const counts = FLAGS.map((each) => [each, all.filter(({ view }) => view.flags.includes(each)).length]);
    return {
      items: page.map(({ view }, at) => ({ ...view, use: uses[at] as Use })),
      next_cursor: from + limit < found.length ? String(from + limit) : null,
      total: all.length,
      flagged: Object.fromEntries(counts),
      counting,
    };
  },
);

export async function describeSkill(scope: ProjectScope, row: Skill): Promise<SkillDetail> {
  const { view, definition, input } = entryOf(scope, await booksOf(scope), row);
  return {
    ...view,
    use: (await useOf(scope, [row])).uses[0] as Use,
    input_schema: input,
    definition,
    changes: changesBetween(JSON.parse(row.acknowledged) as JsonObject, definition),
  };
}

export const getSkill = operation("skills:read", async (scope: ProjectScope, input: { skill_id: string }) =>
  describeSkill(scope, await requireSkill(scope, input.skill_id)),
);

/** Those that a test can run as. */
export const listTestAgents = operation("skills:manage", async (scope: ProjectScope, _input: object) =>
  (await listAgents(scope, {})).items.flatMap(({ agent, version }) => (version > 0 ? agent : [])),
);

export const searchMarketplace = operation(
  "skills:read",
  async (_scope: ProjectScope, { q }: z.infer<typeof searchQuery>) =>
    wholePage(
      LISTINGS.filter(({ title, definition }) =>
        hasWords(q, [title, definition.name, definition.description]),
      ),
    ),
);
