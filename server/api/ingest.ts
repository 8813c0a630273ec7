import { endpoint, type Endpoint } from "@/lib/http/endpoint.ts";
import { importFile, importInput } from "@/lib/ingest/import-file.ts";
import { ingestEvents } from "@/lib/ingest/ingest.ts";
import { intakeSchema } from "@/lib/ingest/receiver.ts";

export const ingestEndpoints: Endpoint[] = [
  endpoint({
    method: "POST",
    path: "/v1/actions:ingest",
    summary: "Record what Python Pawly decided: one event, or a batch as an array or as JSON Lines.",
    upload: true,
    response: intakeSchema,
    errors: ["invalid_json", "invalid_request", "body_too_large", "arguments_too_large"],
    run: ingestEvents,
  }),
  endpoint({
    method: "POST",
    path: "/v1/projects/{project_id}/imports",
    summary: "Import an audit file, the SDK's or Python Pawly's. It is safe to repeat.",
    input: importInput,
    upload: true,
    response: intakeSchema,
    run: importFile,
  }),
];
