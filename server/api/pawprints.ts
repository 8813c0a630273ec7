import { z } from "zod";
import {
  checkInput,
  checkPawprint,
  findingsSchema,
  triedSchema,
  tryInput,
  tryPawprint,
} from "@/lib/backtest/preview.ts";
import { endpoint, type Endpoint } from "@/lib/http/endpoint.ts";
import {
  agentSchema,
  fileSchema,
  getFile,
  getPawprint,
  listAgents,
  pawprintSchema,
} from "@/lib/pawprints/agents.ts";
import { discardDraft, discardInput, draftInput, savedSchema, saveDraft } from "@/lib/pawprints/drafts.ts";
import {
  publishedSchema,
  publishInput,
  publishPawprint,
  rollbackInput,
  rollBackPawprint,
} from "@/lib/pawprints/publish.ts";
import { getVersion, listVersions, versionSchema, versionTextSchema } from "@/lib/pawprints/versions.ts";
import {
  acceptAgent,
  acceptanceSchema,
  dismissAgent,
  listWaitingAgents,
  waitingAgentSchema,
} from "@/lib/pawprints/waiting-agents.ts";
import { pageOf, pageQuery } from "@/lib/platform/fields.ts";

const PAWPRINT = "/v1/projects/{project_id}/pawprints/{agent}";

export const pawprintEndpoints: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/v1/projects/{project_id}/pawprints",
    summary:
      "List the agents that have asked under cloud policy, are published, or that you have a draft of.",
    response: pageOf(agentSchema),
    run: listAgents,
  }),
  endpoint({
    method: "GET",
    path: PAWPRINT,
    summary: "Read an agent's published Pawprint, the file that it last reported, and your draft.",
    response: pawprintSchema,
    run: getPawprint,
  }),
  endpoint({
    method: "PUT",
    path: PAWPRINT,
    summary: "Publish a version of an agent's Pawprint.",
    input: publishInput,
    response: publishedSchema,
    errors: ["invalid_pawprint", "stale_version"],
    run: publishPawprint,
  }),
  endpoint({
    method: "PUT",
    path: `${PAWPRINT}/draft`,
    summary: "Save your draft, valid or not.",
    input: draftInput,
    response: savedSchema,
    errors: ["stale_draft"],
    run: saveDraft,
  }),
  endpoint({
    method: "DELETE",
    path: `${PAWPRINT}/draft`,
    summary: "Discard your draft.",
    input: discardInput,
    response: savedSchema,
    errors: ["stale_draft"],
    run: discardDraft,
  }),
  endpoint({
    method: "POST",
    path: `${PAWPRINT}/rollback`,
    summary: "Publish an earlier version's text again, as a new version.",
    input: rollbackInput,
    response: publishedSchema,
    errors: ["invalid_pawprint", "stale_version"],
    run: rollBackPawprint,
  }),
  endpoint({
    method: "GET",
    path: `${PAWPRINT}/versions`,
    summary: "List the published versions, newest first.",
    input: pageQuery,
    response: pageOf(versionSchema),
    run: listVersions,
  }),
  endpoint({
    method: "GET",
    path: `${PAWPRINT}/versions/{version}`,
    summary: "Read one version, with its text.",
    response: versionTextSchema,
    run: getVersion,
  }),
  endpoint({
    method: "GET",
    path: `${PAWPRINT}/files/{hash}`,
    summary: "Read a file that the agent reported, by the hash that its receipts name.",
    response: fileSchema,
    run: getFile,
  }),
  endpoint({
    method: "POST",
    path: `${PAWPRINT}/check`,
    summary: "List a text's errors and likely mistakes, and where the agent's file is stricter.",
    input: checkInput,
    response: findingsSchema,
    run: checkPawprint,
  }),
  endpoint({
    method: "POST",
    path: `${PAWPRINT}/try`,
    summary:
      "Say what a text decides for one call, as if no limit had been used. Nothing runs or is recorded.",
    input: tryInput,
    response: triedSchema,
    errors: ["invalid_pawprint", "unknown_action"],
    run: tryPawprint,
  }),
  endpoint({
    method: "POST",
    path: `${PAWPRINT}/accept`,
    summary: "Accept an agent that is new to the project, so that it may ask under its own file.",
    response: acceptanceSchema,
    run: acceptAgent,
  }),
  endpoint({
    method: "GET",
    path: "/v1/projects/{project_id}/waiting-agents",
    summary: "List the last 100 agents that were refused as new to the project, newest first.",
    response: pageOf(waitingAgentSchema),
    run: listWaitingAgents,
  }),
  endpoint({
    method: "DELETE",
    path: "/v1/projects/{project_id}/waiting-agents/{agent}",
    summary: "Take an agent off that list, without accepting it.",
    response: z.object({}),
    run: dismissAgent,
  }),
];
