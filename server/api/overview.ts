import { endpoint, type Endpoint } from "@/lib/http/endpoint.ts";
import { getOverview, overviewInput, overviewSchema } from "@/lib/overview/overview.ts";

export const overviewEndpoints: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/v1/projects/{project_id}/overview",
    summary: "Count outcomes, reviews, failures and the use of limits, each with the search behind it.",
    input: overviewInput,
    response: overviewSchema,
    errors: ["search_too_slow", "index_behind"],
    run: getOverview,
  }),
];
