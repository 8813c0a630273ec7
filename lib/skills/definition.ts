import { z } from "zod";
import { agentId, fields } from "@/lib/platform/fields.ts";
import { isWildcard, nameKey } from "@/sdk/src/core/policy/names.ts";
import { MAX_DESCRIPTION_LENGTH, MAX_SKILL_NAME_LENGTH } from "@/sdk/src/core/protocol/catalog.ts";

export const SKILL_KINDS = ["reported", "hosted", "instructions"] as const;
export type SkillKind = (typeof SKILL_KINDS)[number];

/** For the skills that one agent reports, and for each kind that people add to a project. */
export const MAX_SKILLS = 2_000;
export const MAX_DEFINITION_LENGTH = 100_000;

export const skillName = agentId
  .max(MAX_SKILL_NAME_LENGTH)
  .refine((name) => nameKey(name) !== "" && !isWildcard(name), 'needs a letter or a digit, and no "*"');

/** What every kind of skill has. */
export const listingFields = {
  name: skillName,
  description: z.string().max(MAX_DESCRIPTION_LENGTH).optional(),
  input_schema: fields("input_schema").optional(),
};

export const sourceLabel = agentId;
