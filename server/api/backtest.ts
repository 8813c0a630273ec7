import { backtest, draftInput, streamBacktest } from "@/lib/backtest/backtest.ts";
import { reportSchema } from "@/lib/backtest/report.ts";
import { endpoint, type Endpoint } from "@/lib/http/endpoint.ts";
import type { ErrorCode } from "@/lib/platform/errors.ts";
import { streamSuggestions, suggest, suggestionsSchema } from "@/lib/suggestions/suggest.ts";

const errors: ErrorCode[] = ["invalid_pawprint"];
const ofDraft = { method: "POST", input: draftInput, held: true, errors } as const;
const AS_EVENTS = "as events: `{ progress }` from 0 to 1, then `{ result }`. Disconnect to cancel.";

export const backtestEndpoints: Endpoint[] = [
  endpoint({
    ...ofDraft,
    path: "/v1/projects/{project_id}/pawprints/{agent}/backtest",
    summary: "Replay the agent's recorded actions under a draft, and tell what would change.",
    response: reportSchema,
    run: backtest,
  }),
  endpoint({
    ...ofDraft,
    path: "/v1/projects/{project_id}/pawprints/{agent}/backtest/stream",
    summary: `A backtest ${AS_EVENTS}`,
    response: "events",
    run: streamBacktest,
  }),
  endpoint({
    ...ofDraft,
    path: "/v1/projects/{project_id}/pawprints/{agent}/suggestions",
    summary: "Find changes to a draft that would spare reviews which people have always approved.",
    response: suggestionsSchema,
    run: suggest,
  }),
  endpoint({
    ...ofDraft,
    path: "/v1/projects/{project_id}/pawprints/{agent}/suggestions/stream",
    summary: `Suggestions ${AS_EVENTS}`,
    response: "events",
    run: streamSuggestions,
  }),
];
