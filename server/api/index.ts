import { z } from "zod";
import { publicOperation } from "@/lib/access/scope.ts";
import { commandSchema } from "@/lib/actions/protocol.ts";
import { endpoint, type Endpoint } from "@/lib/http/endpoint.ts";
import { openApiDocument } from "@/lib/http/openapi.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { VERSION } from "@/lib/platform/release.ts";
import { accountEndpoints } from "./account.ts";
import { agentEndpoints } from "./agent.ts";
import { backtestEndpoints } from "./backtest.ts";
import { ingestEndpoints } from "./ingest.ts";
import { keyEndpoints } from "./keys.ts";
import { ledgerEndpoints } from "./ledger.ts";
import { notificationEndpoints } from "./notifications.ts";
import { overviewEndpoints } from "./overview.ts";
import { pawprintEndpoints } from "./pawprints.ts";
import { projectEndpoints } from "./projects.ts";
import { receiptEndpoints } from "./receipts.ts";
import { reviewEndpoints } from "./reviews.ts";
import { skillEndpoints } from "./skills.ts";
import { searchEndpoints } from "./search.ts";
import { teamEndpoints } from "./teams.ts";

let document: object | undefined;

export const ENDPOINTS: readonly Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/healthz",
    summary: "Answer 200 once the console is ready and reaches its database.",
    response: z.object({ status: z.literal("ok") }),
    run: publicOperation(async ({ platform }) => {
      await platform.db.sql("SELECT 1").catch(() => refuse("unavailable", "The database can't be reached."));
      return { status: "ok" } as const;
    }),
  }),
  endpoint({
    method: "GET",
    path: "/v1/openapi.json",
    summary: "This document.",
    response: z.unknown(),
    run: publicOperation(() =>
      Promise.resolve((document ??= openApiDocument(ENDPOINTS, VERSION, [commandSchema]))),
    ),
  }),
  ...accountEndpoints,
  ...teamEndpoints,
  ...projectEndpoints,
  ...pawprintEndpoints,
  ...keyEndpoints,
  ...notificationEndpoints,
  ...reviewEndpoints,
  ...searchEndpoints,
  ...backtestEndpoints,
  ...receiptEndpoints,
  ...ingestEndpoints,
  ...overviewEndpoints,
  ...ledgerEndpoints,
  ...skillEndpoints,
  ...agentEndpoints,
];
