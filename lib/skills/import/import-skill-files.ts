import { z } from "zod";
import { operation, type ProjectScope } from "@/lib/access/scope.ts";
import { describeIssues } from "@/lib/platform/fields.ts";
import { nameKey } from "@/sdk/src/core/policy/names.ts";
import { messageOf } from "@/sdk/src/core/refusal.ts";
import { Shield } from "@/sdk/src/core/shield/secrets.ts";
import { parseSkillFile, type SkillFile } from "@/sdk/src/core/skills/skill-file.ts";
import { listingFields, MAX_DEFINITION_LENGTH } from "../definition.ts";
import { update } from "../manage.ts";
import { definitionText, insertSkill } from "../store.ts";
import type { ImportResult } from "../views.ts";
import { skip } from "./document.ts";
import { addEach } from "./each-item.ts";

const fileSchema = z.strictObject({
  path: z
    .string()
    .max(1_000)
    .describe("Such as `refunds/SKILL.md`. Its folder names a skill that has no `name`."),
  text: z.string(),
});
export const skillFilesInput = z.strictObject({ files: z.array(fileSchema).min(1).max(500) });

const definitionSchema = z.object({ ...listingFields, instructions: z.string() });

function read({ path, text }: z.infer<typeof fileSchema>): SkillFile {
  if (text.length > MAX_DEFINITION_LENGTH)
    skip(`It is over the limit of ${MAX_DEFINITION_LENGTH} characters.`);
  let file: SkillFile;
  try {
    file = parseSkillFile(text.replace(/^\uFEFF/, ""), path.split(/[/\\]/).at(-2) ?? "");
  } catch (error) {
    skip(messageOf(error));
  }
  if (file.name === "") skip('Its front matter has no "name", and it came without its folder.');
  const { data, error } = definitionSchema.safeParse(file);
  return error ? skip(describeIssues(error)) : data;
}

/** Only the files themselves are read. One with a name that was imported before replaces it, and is flagged. */
export const importSkillFiles = operation(
  "skills:manage",
  (scope: ProjectScope, { files }: z.infer<typeof skillFilesInput>): Promise<ImportResult> => {
    const names = new Set<string>();
    const add = async (file: (typeof files)[number]): Promise<ImportResult["added"][number]> => {
      const { name, description, instructions } = read(file);
      if (names.has(nameKey(name))) skip(`An earlier file is named ${name} too.`);
      names.add(nameKey(name));
      const shield = new Shield();
      const definition = {
        name,
        description: description && shield.maskText(description),
        instructions: shield.maskText(instructions),
      };
      const isMasked = definition.instructions !== instructions || definition.description !== description;
      const notes = isMasked ? ["A secret in it was masked."] : [];
      const where = { projectId: scope.project.id, kind: "instructions", nameKey: nameKey(name) } as const;
      const earlier = await scope.platform.db.prisma.skill.findFirst({ where });
      const text = definitionText(definition);
      if (earlier?.definition === text) skip("The catalog has it already, unchanged.");
      if (earlier) notes.push("It replaces the one that was imported before.");
      const changes = { name, definition: text, revision: { increment: 1 }, changedAt: new Date() };
      const { id } = earlier
        ? await update(scope, "skill_changed", earlier, earlier.revision, changes)
        : await insertSkill(scope, { kind: where.kind, source: "SKILL.md", definition });
      return { id, name, summary: file.path, notes };
    };
    return addEach(files.map((file) => ({ label: file.path, add: () => add(file) })));
  },
);
