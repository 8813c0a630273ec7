import type { IncomingMessage, ServerResponse } from "node:http";
import { bearerOf } from "@/lib/http/authenticate.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { isSameSecret } from "@/lib/platform/ids.ts";
import type { Platform } from "@/lib/platform/platform.ts";

export const METRICS_PATH = "/metrics";

export async function serveMetrics(
  { config, metrics }: Platform,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  if (!metrics || !config.metricsToken)
    refuse("not_found", "Metrics are off. Set PAWLY_METRICS_TOKEN to turn them on.");
  if (!isSameSecret(bearerOf(request) ?? "", config.metricsToken))
    refuse("unauthenticated", "Send PAWLY_METRICS_TOKEN as `Authorization: Bearer`.");
  const body = await metrics.registry.metrics();
  response
    .writeHead(200, { "content-type": metrics.registry.contentType, "cache-control": "no-store" })
    .end(body);
}
