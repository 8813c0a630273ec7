import { z } from "zod";
import { operation, type ProjectScope } from "@/lib/access/scope.ts";
import type { Prisma, Skill } from "@/lib/db/generated/client.ts";
import type { Change } from "@/lib/ledger/record-change.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { nameKey } from "@/sdk/src/core/policy/names.ts";
import { describeSkill } from "./catalog.ts";
import { readDraft, type Draft, type NewHosted } from "./draft.ts";
import { openCredential, sealCredential } from "./hosted/credential.ts";
import { credentialSchema, hostedDefinitionSchema } from "./hosted/definition.ts";
import {
  definitionText,
  insertSkill,
  lockCatalog,
  recordSkillChange,
  refuseTakenName,
  requireHosted,
  requireSkill,
} from "./store.ts";

type OneSkill<Input extends z.ZodType> = z.infer<Input> & { skill_id: string };

export const acknowledgeInput = z.strictObject({ revision: z.int().describe("The revision that was seen.") });

export const changeInput = acknowledgeInput.extend({
  definition: hostedDefinitionSchema,
  credential: credentialSchema
    .optional()
    .describe("Leave it out to keep it, unless the address or `auth` changes."),
});

export function insertHosted(
  scope: ProjectScope,
  { definition, credential, source }: NewHosted,
): Promise<Skill> {
  const sealFor = (id: string): string | null => sealCredential(scope.platform, id, definition, credential);
  return insertSkill(scope, { kind: "hosted", source, definition, sealFor });
}

export const addSkill = operation("skills:manage", async (scope: ProjectScope, input: Draft) =>
  describeSkill(scope, await insertHosted(scope, readDraft(scope.platform, input))),
);

export const changeSkill = operation(
  "skills:manage",
  async (scope: ProjectScope, input: OneSkill<typeof changeInput>) => {
    const { platform } = scope;
    const row = await requireHosted(scope, input.skill_id);
    const given = input.credential ?? openCredential(platform, row, input.definition);
    const { definition, credential } = readDraft(platform, {
      definition: input.definition,
      credential: given,
    });
    const changed = await update(scope, "skill_changed", { ...row, name: definition.name }, input.revision, {
      name: definition.name,
      nameKey: nameKey(definition.name),
      definition: definitionText(definition),
      sealedCredential: sealCredential(platform, row.id, definition, credential),
      revision: { increment: 1 },
      changedAt: new Date(),
    });
    return describeSkill(scope, changed);
  },
);

export const acknowledgeChange = operation(
  "skills:manage",
  async (scope: ProjectScope, { skill_id, revision }: OneSkill<typeof acknowledgeInput>) => {
    const row = await requireSkill(scope, skill_id);
    const data = { acknowledged: row.definition };
    return describeSkill(scope, await update(scope, "skill_acknowledged", row, revision, data));
  },
);

/** Only if the skill is still as it was read here, and as the person saw it. */
export function update(
  scope: ProjectScope,
  type: Change["type"],
  row: Skill,
  seen: number,
  data: Prisma.SkillUpdateManyMutationInput,
): Promise<Skill> {
  return scope.platform.db.transaction(async (tx) => {
    await lockCatalog(tx, row.projectId);
    await refuseTakenName(tx, row);
    const where = { id: row.id, revision: row.revision };
    const [updated] = seen === row.revision ? await tx.prisma.skill.updateManyAndReturn({ where, data }) : [];
    if (!updated)
      refuse("stale_skill", "This skill has changed since you opened it. Look at it again first.");
    await recordSkillChange(tx, scope, type, updated);
    return updated;
  });
}

export const removeSkill = operation(
  "skills:manage",
  async (scope: ProjectScope, { skill_id }: { skill_id: string }) => {
    const row = await requireSkill(scope, skill_id);
    await scope.platform.db.transaction(async (tx) => {
      const { count } = await tx.prisma.skill.deleteMany({ where: { id: row.id } });
      if (count > 0) await recordSkillChange(tx, scope, "skill_removed", row);
    });
    return { id: row.id, name: row.name };
  },
);
