import type { ServerResponse } from "node:http";
import { newId } from "@/lib/platform/ids.ts";
import { log } from "@/lib/platform/log.ts";
import type { Platform } from "@/lib/platform/platform.ts";

const REQUEST_ID = "x-request-id";

/** What is learnt of a request on its way, for its line in the log and for the metrics. */
export interface Trace {
  /** The endpoint's pattern, never the address asked for. */
  route: string;
  /** The id of a key or a person. */
  caller?: string;
}

/** Gives the request an id, or keeps the one that a proxy gave it. */
export function traceRequest({ config, metrics }: Platform, response: ServerResponse): Trace {
  const { headers, method = "GET" } = response.req;
  const given = headers[REQUEST_ID];
  response.setHeader(
    REQUEST_ID,
    typeof given === "string" && /^[\w-]{1,100}$/.test(given) ? given : newId("req"),
  );
  const trace: Trace = { route: "other" };
  if (!config.logRequests && !metrics) return trace;

  const began = performance.now();
  metrics?.open.inc();
  response.once("close", () => {
    const ms = performance.now() - began;
    // The number that proxies use for a client that left.
    const status = response.headersSent ? response.statusCode : 499;
    metrics?.open.dec();
    metrics?.requests.observe({ method, route: trace.route, status }, ms / 1000);
    if (config.logRequests)
      log("info", "request", {
        request_id: requestIdOf(response),
        method,
        ...trace,
        status,
        ms: Number(ms.toFixed(1)),
      });
  });
  return trace;
}

export function requestIdOf(response: ServerResponse): string {
  return String(response.getHeader(REQUEST_ID));
}
