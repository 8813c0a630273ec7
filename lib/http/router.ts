import type { IncomingMessage, ServerResponse } from "node:http";
import { addRoute, createRouter, findRoute } from "rou3";
import { refuse } from "@/lib/platform/errors.ts";
import { requireParsable } from "@/lib/platform/json-weight.ts";
import { roomForBody, type Release } from "@/lib/platform/memory-budget.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import type { Download } from "@/lib/platform/transfer.ts";
import { spendAllowance } from "./allowance.ts";
import { authenticate } from "./authenticate.ts";
import type { Endpoint } from "./endpoint.ts";
import { checkParameters, readInput, receiveBody } from "./read-input.ts";
import { sendDownload, sendEvents, sendFailure, sendJson } from "./respond.ts";
import type { Trace } from "./trace.ts";

/** After a longer wait for its body or for memory, a request's credential is checked again. */
const NO_WAIT_MS = 250;

export type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/** Serves the endpoints: authenticate, parse, call one operation, answer. */
export function apiHandler(
  platform: Platform,
  endpoints: readonly Endpoint[],
): (...exchange: [...Parameters<Handler>, Trace]) => Promise<void> {
  const router = createRouter<Endpoint>();
  for (const endpoint of endpoints) addRoute(router, endpoint.method, routeOf(endpoint.path), endpoint);

  const refuseUnknown = (method: string, path: string): never => {
    const allowed = [...new Set(endpoints.map(({ method }) => method))].filter((other) =>
      findRoute(router, other, path),
    );
    return allowed.length > 0
      ? refuse("method_not_allowed", `This path takes ${allowed.join(" or ")}, not ${method}.`)
      : refuse("not_found", "The API has no such path. /v1/openapi.json lists them.");
  };

  return async (request, response, trace) => {
    let release: Release | undefined;
    try {
      const { method = "GET", url = "/" } = request;
      const [path = "/", query = ""] = url.split(/\?(.*)/s);
      const { data: endpoint, params } = findRoute(router, method, path) ?? refuseUnknown(method, path);
      trace.route = endpoint.path;
      const parameters = decodeParameters(params);
      const admit = (): ReturnType<typeof authenticate> =>
        authenticate(platform, request, endpoint.run.access, parameters.project_id);
      const admitted = await admit();
      if (!("peer" in admitted)) {
        trace.caller = "keyId" in admitted ? admitted.keyId : admitted.user.id;
        spendAllowance(platform, trace.caller, response, typeof endpoint.response === "string");
      }
      checkParameters(parameters);
      const [arrivedWhole, admittedAt] = [request.complete, performance.now()];
      const body = await receiveBody(request, endpoint);
      if (body) {
        const weight = requireParsable(body, "The request's body");
        // A person has a share of their own, so that a pause or an answer never waits behind agents' calls.
        const owner = "projectId" in admitted ? admitted.projectId : (trace.caller ?? "");
        release = await roomForBody(owner, weight, { staysOpen: endpoint.held });
      }
      const waited = performance.now() - admittedAt > NO_WAIT_MS;
      if (waited && body && response.destroyed) return;
      const input = readInput(request, endpoint, { parameters, query, body });
      // A sender can hold its body back for minutes, until after it has lost the right.
      const scope = arrivedWhole && !waited ? admitted : await admit();
      const output = await endpoint.run(scope, input, endpoint.held ? whenDisconnected(response) : undefined);
      if (endpoint.response === "events") await sendEvents(response, output as AsyncIterable<unknown>);
      else if (endpoint.response === "download") await sendDownload(response, output as Download, admit);
      else sendJson(response, 200, output);
    } catch (error) {
      sendFailure(response, error);
    } finally {
      release?.();
    }
  };
}

function routeOf(path: string): string {
  return path.replaceAll(":", "\\:").replaceAll(/\{(\w+)\}/g, ":$1");
}

function decodeParameters(encoded: Record<string, string> = {}): Record<string, string> {
  try {
    return Object.fromEntries(
      Object.entries(encoded).map(([name, value]) => [name, decodeURIComponent(value)]),
    );
  } catch {
    return refuse("not_found", "The path is not valid percent-encoded text.");
  }
}

function whenDisconnected(response: ServerResponse): AbortSignal {
  if (response.destroyed) return AbortSignal.abort();
  const controller = new AbortController();
  response.once("close", () => controller.abort());
  return controller.signal;
}
