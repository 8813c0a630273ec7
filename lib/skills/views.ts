import { z } from "zod";
import { BOUNDARIES } from "@/lib/pawprints/boundaries.ts";
import { instant, shownFields } from "@/lib/platform/fields.ts";
import type { Json } from "@/sdk/src/core/json.ts";
import { PAWPRINT_ORIGINS } from "@/sdk/src/core/policy/decision.ts";
import { SKILL_KINDS } from "./definition.ts";

export const FLAGS = ["changed", "unnamed", "needs_credential"] as const;
export type Flag = (typeof FLAGS)[number];

const boundarySchema = z.object({
  agent: z.string(),
  outcomes: z
    .array(z.enum(BOUNDARIES))
    .describe(
      "Several where conditions decide. None for a hosted skill, if the agent has nothing published.",
    ),
  named: z.boolean().describe('Whether an entry other than a bare "*" covers it.'),
  entries: z.array(
    z.object({
      origin: z.enum(PAWPRINT_ORIGINS),
      line: z.int(),
      boundary: z.enum(BOUNDARIES),
      name: z.string(),
      when: z.string().optional(),
    }),
  ),
});
export type AgentBoundary = z.infer<typeof boundarySchema>;

const useSchema = z
  .object({
    runs: z.int(),
    failed: z.int(),
    in_doubt: z.int(),
    refused: z.int().describe("Blocked or rejected."),
    failure_rate: z.number().nullable().describe("Failed or in doubt, of the runs whose end Pawly saw."),
    median_ms: z.number().nullable().describe("Of the latest 5,000 runs or more, as is p95_ms."),
    p95_ms: z.number().nullable(),
  })
  .describe("Of the calls that were made in the last 30 days.");
export type Use = z.infer<typeof useSchema>;

export const skillSchema = z.object({
  id: z.string(),
  name: z.string(),
  kind: z.enum(SKILL_KINDS),
  agent: z.string().optional().describe("Who reported it."),
  source: z.string(),
  description: z.string().optional(),
  revision: z.int(),
  changed_at: instant,
  reported_at: instant.optional(),
  flags: z.array(z.enum(FLAGS)),
  boundaries: z.array(boundarySchema),
  use: useSchema,
});
export type SkillView = z.infer<typeof skillSchema>;

const anyJson = z.unknown().optional() as z.ZodType<Json | undefined>;

export const skillDetailSchema = skillSchema.extend({
  input_schema: shownFields.optional(),
  definition: shownFields.describe("As it was given. It never holds the credential."),
  changes: z
    .array(z.object({ path: z.string(), before: anyJson, after: anyJson }))
    .describe("Since the definition was first stored or last acknowledged."),
});
export type SkillDetail = z.infer<typeof skillDetailSchema>;

export const skippedSchema = z.array(z.object({ name: z.string(), reason: z.string() }));

export const importSchema = z.object({
  added: z.array(
    z.object({
      id: z.string().optional().describe("Unset in a dry run."),
      name: z.string(),
      summary: z.string(),
      notes: z.array(z.string()).describe("What of it was left out or loosened."),
    }),
  ),
  skipped: skippedSchema,
});
export type ImportResult = z.infer<typeof importSchema>;
