import { z } from "zod";
import { endpoint, type Endpoint } from "@/lib/http/endpoint.ts";
import { reportInput, skippedSchema, takeReport } from "@/lib/skills/report.ts";

export const skillEndpoints: Endpoint[] = [
  endpoint({
    method: "POST",
    path: "/v1/agent/skills/report",
    summary: "Add an agent's own skills to the catalog, or bring their definitions up to date.",
    input: reportInput,
    response: z.object({ skipped: skippedSchema }),
    errors: ["invalid_pawprint"],
    run: takeReport,
  }),
];
