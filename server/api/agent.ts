import { collectWork } from "@/lib/actions/collect-work.ts";
import { obeyCommands } from "@/lib/actions/obey-commands.ts";
import {
  batchRequestSchema,
  batchResponseSchema,
  watchRequestSchema,
  watchResponseSchema,
  workRequestSchema,
  workResponseSchema,
} from "@/lib/actions/protocol.ts";
import { watchActions } from "@/lib/actions/watch-actions.ts";
import { endpoint, type Endpoint } from "@/lib/http/endpoint.ts";

export const agentEndpoints: Endpoint[] = [
  endpoint({
    method: "POST",
    path: "/v1/agent/commands",
    summary: "Carry out a batch of commands, in order. Each gets its own reply or error.",
    input: batchRequestSchema,
    response: batchResponseSchema,
    errors: ["pawprint_unknown", "invalid_pawprint", "agent_not_accepted"],
    run: obeyCommands,
  }),
  endpoint({
    method: "POST",
    path: "/v1/agent/watch",
    summary: "Wait until one of these actions, or the published Pawprint, changes.",
    input: watchRequestSchema,
    response: watchResponseSchema,
    held: true,
    errors: ["agent_not_accepted"],
    run: watchActions,
  }),
  endpoint({
    method: "POST",
    path: "/v1/agent/work",
    summary: "Wait for approvals to run, and for endings that the agent has not heard of.",
    input: workRequestSchema,
    response: workResponseSchema,
    held: true,
    run: collectWork,
  }),
];
