import { z } from "zod";
import { endpoint, type Endpoint } from "@/lib/http/endpoint.ts";
import { pageOf } from "@/lib/platform/fields.ts";
import {
  catalogQuery,
  catalogSchema,
  getSkill,
  listSkills,
  searchMarketplace,
  searchQuery,
} from "@/lib/skills/catalog.ts";
import { draftInput } from "@/lib/skills/draft.ts";
import {
  answerSchema,
  listHosted,
  listInput,
  listSchema,
  stepInput,
  takeStep,
} from "@/lib/skills/hosted/agent-steps.ts";
import { callById, callInput } from "@/lib/skills/hosted/call-by-id.ts";
import {
  draftTestInput,
  testDraft,
  testInput,
  testSchema,
  testSkill,
} from "@/lib/skills/hosted/test-skill.ts";
import { importOpenApi, openApiInput } from "@/lib/skills/import/import-openapi.ts";
import { importSkillFiles, skillFilesInput } from "@/lib/skills/import/import-skill-files.ts";
import {
  acknowledgeChange,
  acknowledgeInput,
  addSkill,
  changeInput,
  changeSkill,
  removeSkill,
} from "@/lib/skills/manage.ts";
import { reportInput, takeReport } from "@/lib/skills/report.ts";
import { importSchema, skillDetailSchema, skippedSchema } from "@/lib/skills/views.ts";

const listingSchema = z.object({
  id: z.string(),
  title: z.string(),
  docs: z.string().optional(),
  credential: z.string().describe("What to give as the credential."),
  settings: z.array(z.object({ name: z.string(), label: z.string(), example: z.string() })),
  definition: z.unknown().meta({ type: "object" }),
});

export const skillEndpoints: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/v1/projects/{project_id}/skills",
    summary: "Search the catalog. Skills come by name, with their flags, boundaries and use.",
    input: catalogQuery,
    response: catalogSchema,
    run: listSkills,
  }),
  endpoint({
    method: "POST",
    path: "/v1/projects/{project_id}/skills",
    summary: "Add a hosted skill, from a definition or from the marketplace.",
    input: draftInput,
    response: skillDetailSchema,
    errors: ["invalid_skill", "address_refused", "skill_exists", "too_many_skills"],
    run: addSkill,
  }),
  endpoint({
    method: "GET",
    path: "/v1/projects/{project_id}/skills/{skill_id}",
    summary: "One skill, with its definition and what changed in it.",
    response: skillDetailSchema,
    run: getSkill,
  }),
  endpoint({
    method: "PUT",
    path: "/v1/projects/{project_id}/skills/{skill_id}",
    summary: "Replace a hosted skill's definition. Approvals of the old request go back to review.",
    input: changeInput,
    response: skillDetailSchema,
    errors: ["invalid_skill", "address_refused", "skill_exists", "stale_skill", "wrong_skill_kind"],
    run: changeSkill,
  }),
  endpoint({
    method: "DELETE",
    path: "/v1/projects/{project_id}/skills/{skill_id}",
    summary: "Remove a skill and its credential. A reported one comes back with its next report.",
    response: z.object({ id: z.string(), name: z.string() }),
    run: removeSkill,
  }),
  endpoint({
    method: "POST",
    path: "/v1/projects/{project_id}/skills/{skill_id}/acknowledge",
    summary: "Say that a changed definition was seen, which clears its flag.",
    input: acknowledgeInput,
    response: skillDetailSchema,
    errors: ["stale_skill"],
    run: acknowledgeChange,
  }),
  endpoint({
    method: "POST",
    path: "/v1/projects/{project_id}/skills/{skill_id}/test",
    summary: "Call a hosted skill for real, under an agent's published Pawprint.",
    input: testInput,
    response: testSchema,
    held: true,
    errors: ["not_published", "wrong_skill_kind"],
    run: testSkill,
  }),
  endpoint({
    method: "POST",
    path: "/v1/projects/{project_id}/skills:test",
    summary: "The same, for a hosted skill that has not been added.",
    input: draftTestInput,
    response: testSchema,
    held: true,
    errors: ["not_published", "invalid_skill", "address_refused"],
    run: testDraft,
  }),
  endpoint({
    method: "POST",
    path: "/v1/projects/{project_id}/skills:import-openapi",
    summary: "Add an OpenAPI document's operations as hosted skills.",
    input: openApiInput,
    response: importSchema,
    errors: ["invalid_document"],
    run: importOpenApi,
  }),
  endpoint({
    method: "POST",
    path: "/v1/projects/{project_id}/skills:import-files",
    summary: "List SKILL.md files in the catalog.",
    input: skillFilesInput,
    response: importSchema,
    run: importSkillFiles,
  }),
  endpoint({
    method: "GET",
    path: "/v1/projects/{project_id}/marketplace",
    summary: "Search the definitions that come with Pawly.",
    input: searchQuery,
    response: pageOf(listingSchema),
    run: searchMarketplace,
  }),
  endpoint({
    method: "POST",
    path: "/v1/skills/{skill_id}:call",
    summary: "Call a hosted skill, by its id or name. Only a completed call is a 200.",
    input: callInput,
    held: true,
    keyed: true,
    response: answerSchema,
    errors: [
      "key_not_pinned",
      "not_published",
      "unknown_skill",
      "invalid_arguments",
      "call_refused",
      "needs_review",
      "held",
      "running",
      "in_doubt",
      "skill_failed",
    ],
    run: callById,
  }),
  endpoint({
    method: "POST",
    path: "/v1/agent/skills/report",
    summary: "Add an agent's own skills to the catalog, or bring their definitions up to date.",
    input: reportInput,
    response: z.object({ skipped: skippedSchema }),
    errors: ["invalid_pawprint"],
    run: takeReport,
  }),
  endpoint({
    method: "POST",
    path: "/v1/agent/skills/list",
    summary: "The names and descriptions of the project's hosted skills.",
    input: listInput,
    response: listSchema,
    run: listHosted,
  }),
  endpoint({
    method: "POST",
    path: "/v1/agent/skills/pass",
    summary: "Call a hosted skill through the console's gate, or resume or cancel such a call.",
    input: stepInput,
    response: answerSchema,
    held: true,
    errors: ["key_not_pinned", "not_published", "unknown_skill", "unknown_action", "pawprint_unknown"],
    run: takeStep,
  }),
];
