import { z } from "zod";
import { agentOperation } from "@/lib/access/scope.ts";
import { noteUse } from "@/lib/pawprints/note-use.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { agentId, describeIssues, pawprintFile } from "@/lib/platform/fields.ts";
import { newId } from "@/lib/platform/ids.ts";
import { isJsonObject } from "@/sdk/src/core/json.ts";
import { nameKey } from "@/sdk/src/core/policy/names.ts";
import { MAX_REPORTED_SKILLS, type SkillsReportAnswer } from "@/sdk/src/core/protocol/catalog.ts";
import { attempt, Refusal } from "@/sdk/src/core/refusal.ts";
import { Shield } from "@/sdk/src/core/shield/secrets.ts";
import { listingFields, MAX_SKILLS, sourceLabel } from "./definition.ts";
import { definitionText, lockCatalog } from "./store.ts";

const listingSchema = z.object({ ...listingFields, source: sourceLabel });

export const reportInput = z.object({
  agent: agentId,
  file: pawprintFile.required().optional(),
  // Checked one by one later, so that a bad one doesn't keep the others out.
  skills: z
    .array(z.unknown().describe("{ name, description?, input_schema?, source }"))
    .max(MAX_REPORTED_SKILLS),
});

const shield = new Shield();

/** Only texts are masked: a schema's property may well be called `password`. */
function masked(_key: string, value: unknown): unknown {
  return typeof value === "string" ? shield.maskText(value) : value;
}

const UPSERT = `
  INSERT INTO skills AS s (id, project_id, kind, agent, name, name_key, source, definition, acknowledged, reported_at)
  SELECT id, $1, 'reported', $2, name, name_key, source, definition, definition, now()
  FROM json_to_recordset($3::text::json) AS given (id text, name text, name_key text, source text, definition text)
  ON CONFLICT (project_id, kind, agent, name_key) DO UPDATE SET
    name = excluded.name, source = excluded.source, definition = excluded.definition,
    reported_at = now(),
    revision = s.revision + (s.definition <> excluded.definition)::int,
    changed_at = CASE WHEN s.definition = excluded.definition THEN s.changed_at ELSE now() END`;

/** It removes nothing, since another process of the agent may have other skills. */
export const takeReport = agentOperation(
  async (scope, input: z.infer<typeof reportInput>): Promise<SkillsReportAnswer> => {
    const { agent, file } = input;
    const { platform, projectId } = scope;
    await noteUse(scope, agent, file);
    return platform.db.transaction(async (tx) => {
      await lockCatalog(tx, projectId);
      const where = { projectId, kind: "reported", agent };
      const stored = await tx.prisma.skill.findMany({ where, select: { nameKey: true } });
      const known = new Set(stored.map((skill) => skill.nameKey));
      const rows = new Map<string, object>();
      const take = (given: unknown): void => {
        const { data, error } = listingSchema.safeParse(given);
        if (error) refuse("invalid_skill", describeIssues(error));
        const { source, ...definition } = JSON.parse(JSON.stringify(data, masked)) as typeof data;
        const name_key = nameKey(definition.name);
        if (rows.has(name_key)) refuse("skill_exists", "An earlier skill of this report has the same name.");
        if (!known.has(name_key) && known.size >= MAX_SKILLS)
          refuse("too_many_skills", `This agent has reported ${MAX_SKILLS} skills already.`);
        const text = definitionText(definition);
        rows.set(name_key, { id: newId("skl"), name: definition.name, name_key, source, definition: text });
        known.add(name_key);
      };
      const skipped = input.skills.flatMap((given, index) => {
        const refusal = attempt(() => take(given));
        const name = isJsonObject(given) && typeof given.name === "string" ? given.name : `item ${index + 1}`;
        return refusal instanceof Refusal ? { name, reason: refusal.message } : [];
      });
      await tx.sql(UPSERT, [projectId, agent, JSON.stringify([...rows.values()])]);
      return { skipped };
    });
  },
);
