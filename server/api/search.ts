import { z } from "zod";
import { endpoint, type Endpoint } from "@/lib/http/endpoint.ts";
import type { ErrorCode } from "@/lib/platform/errors.ts";
import { pageOf } from "@/lib/platform/fields.ts";
import { completeValue, completionInput } from "@/lib/search/complete.ts";
import { getHistogram, histogramInput, histogramSchema } from "@/lib/search/count-receipts.ts";
import { exportInput, exportReceipts } from "@/lib/search/export-receipts.ts";
import {
  deleteSavedSearch,
  listSavedSearches,
  savedSearchInput,
  savedSearchSchema,
  saveSearch,
} from "@/lib/search/saved-searches.ts";
import { foundSchema, searchInput, searchReceipts } from "@/lib/search/search-receipts.ts";

const errors: ErrorCode[] = ["invalid_query", "search_too_slow", "index_behind"];

export const searchEndpoints: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/v1/projects/{project_id}/receipts",
    summary: "Search the receipts, newest first.",
    input: searchInput,
    response: foundSchema,
    errors,
    run: searchReceipts,
  }),
  endpoint({
    method: "GET",
    path: "/v1/projects/{project_id}/receipts/histogram",
    summary: "Count a search's receipts, in all and over time.",
    input: histogramInput,
    response: histogramSchema,
    errors,
    run: getHistogram,
  }),
  endpoint({
    method: "GET",
    path: "/v1/projects/{project_id}/receipts/export",
    summary: "Download all of a search's receipts as CSV or JSON Lines.",
    input: exportInput,
    response: "download",
    errors,
    run: exportReceipts,
  }),
  endpoint({
    method: "GET",
    path: "/v1/projects/{project_id}/receipts/values",
    summary: "List the commonest values of a filter, to complete a search.",
    input: completionInput,
    response: pageOf(z.string()),
    run: completeValue,
  }),
  endpoint({
    method: "GET",
    path: "/v1/projects/{project_id}/searches",
    summary: "List your saved searches, and the shared ones.",
    response: pageOf(savedSearchSchema),
    run: listSavedSearches,
  }),
  endpoint({
    method: "POST",
    path: "/v1/projects/{project_id}/searches",
    summary: "Save a search.",
    input: savedSearchInput,
    response: savedSearchSchema,
    errors: ["invalid_query", "too_many_searches"],
    run: saveSearch,
  }),
  endpoint({
    method: "DELETE",
    path: "/v1/projects/{project_id}/searches/{search_id}",
    summary: "Delete a saved search.",
    response: savedSearchSchema,
    run: deleteSavedSearch,
  }),
];
