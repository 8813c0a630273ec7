import { personOf, type ProjectScope } from "@/lib/access/scope.ts";
import type { Queryable } from "@/lib/db/database.ts";
import type { Skill } from "@/lib/db/generated/client.ts";
import { recordChange, type Change } from "@/lib/ledger/record-change.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { id } from "@/lib/platform/fields.ts";
import { newId, sha256 } from "@/lib/platform/ids.ts";
import { canonicalJson, type Json } from "@/sdk/src/core/json.ts";
import { nameKey } from "@/sdk/src/core/policy/names.ts";
import { MAX_DEFINITION_LENGTH, MAX_SKILLS, type SkillKind } from "./definition.ts";

/** Equal for equal definitions, whatever the order of their keys. */
export function definitionText(definition: object): string {
  const text = canonicalJson(JSON.parse(JSON.stringify(definition)) as Json);
  return text.length > MAX_DEFINITION_LENGTH
    ? refuse("invalid_skill", `Its definition is over the limit of ${MAX_DEFINITION_LENGTH} characters.`)
    : text;
}

/** Keeps other writers of the project's catalog waiting until `tx` ends. */
export async function lockCatalog(tx: Queryable, projectId: string): Promise<void> {
  await tx.sql(
    "SELECT 1 FROM pg_advisory_xact_lock(hashtext('pawly catalog ' || current_schema()), hashtext($1))",
    [projectId],
  );
}

export async function requireSkill({ platform, project }: ProjectScope, skillId: string): Promise<Skill> {
  const where = { id: skillId, projectId: project.id };
  const row = id.safeParse(skillId).success && (await platform.db.prisma.skill.findFirst({ where }));
  return row || refuse("not_found", "This project has no such skill.");
}

export async function requireHosted(scope: ProjectScope, skillId: string): Promise<Skill> {
  const row = await requireSkill(scope, skillId);
  return row.kind === "hosted"
    ? row
    : refuse("wrong_skill_kind", "The console doesn't run this skill, so it can't edit or test it.");
}

export function recordSkillChange(
  tx: Queryable,
  scope: ProjectScope,
  type: Change["type"],
  { id, name, revision, definition }: Skill,
): Promise<void> {
  const data = { skill_id: id, name, revision, hash: sha256(definition) };
  return recordChange(tx, scope.project.id, { type, actor: personOf(scope), data });
}

export interface NewSkill {
  kind: Exclude<SkillKind, "reported">;
  source: string;
  definition: { name: string };
  sealFor?(skillId: string): string | null;
}

/** Throws a Refusal, and adds nothing, if its name is taken or the catalog is full. */
export function insertSkill(
  scope: ProjectScope,
  { kind, source, definition, sealFor }: NewSkill,
): Promise<Skill> {
  const { name } = definition;
  const text = definitionText(definition);
  const where = { projectId: scope.project.id, kind, agent: "" };
  return scope.platform.db.transaction(async (tx) => {
    await lockCatalog(tx, scope.project.id);
    await refuseTakenName(tx, { ...where, name });
    if ((await tx.prisma.skill.count({ where })) >= MAX_SKILLS)
      refuse("too_many_skills", `This project has ${MAX_SKILLS} skills of this kind already.`);
    const id = newId("skl");
    const texts = { definition: text, acknowledged: text, sealedCredential: sealFor?.(id) };
    const row = await tx.prisma.skill.create({
      data: { ...where, ...texts, id, name, nameKey: nameKey(name), source },
    });
    await recordSkillChange(tx, scope, "skill_added", row);
    return row;
  });
}

export async function refuseTakenName(
  { prisma }: Queryable,
  { projectId, kind, name, id }: Pick<Skill, "projectId" | "kind" | "name"> & { id?: string },
): Promise<void> {
  const other = await prisma.skill.findFirst({
    where: { projectId, kind, agent: "", nameKey: nameKey(name) },
  });
  if (other && other.id !== id)
    refuse("skill_exists", `The catalog has a skill named ${other.name} already.`);
}
