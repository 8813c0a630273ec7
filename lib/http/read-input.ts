import type { IncomingMessage } from "node:http";
import readBody from "raw-body";
import type { z } from "zod";
import { refuse } from "@/lib/platform/errors.ts";
import { agentId, id, parseInput } from "@/lib/platform/fields.ts";
import { isJsonObject } from "@/sdk/src/core/json.ts";
import { MAX_BODY_BYTES } from "@/sdk/src/core/protocol/limits.ts";
import { streamOf } from "./arrival.ts";
import { takesJsonBody, type Endpoint } from "./endpoint.ts";

/** Anyone can send these, with no allowance to bound how many. */
const MAX_PUBLIC_BYTES = 64 * 1024;

// Fatal, so that a damaged body is refused rather than stored with other characters than were sent.
const utf8 = new TextDecoder("utf-8", { fatal: true });

export function parameterSchema(name: string): z.ZodString {
  return name === "agent" ? agentId : id;
}

/** Undefined for a request that has no JSON body to read. */
export async function receiveBody(request: IncomingMessage, endpoint: Endpoint): Promise<Buffer | undefined> {
  if (!endpoint.input || !takesJsonBody(endpoint)) return undefined;
  const [limit, shown] =
    endpoint.run.access === "public" ? [MAX_PUBLIC_BYTES, "64 KB"] : [MAX_BODY_BYTES, "8 MB"];
  return readBody(request, { limit, length: request.headers["content-length"] }).catch(
    (error: { type?: string }) =>
      error.type === "entity.too.large"
        ? refuse("body_too_large", `The request's body is over the limit of ${shown}.`)
        : refuse("invalid_request", "The request's body ended early."),
  );
}

export function checkParameters(parameters: Record<string, string>): void {
  for (const [name, value] of Object.entries(parameters)) {
    if (!parameterSchema(name).safeParse(value).success)
      refuse("not_found", `The path's ${name} is not a valid one.`);
  }
}

/** The checked query or body, with the path's parameters. */
export function readInput(
  request: IncomingMessage,
  { input, upload, keyed }: Endpoint,
  {
    parameters,
    query,
    body,
  }: { parameters: Record<string, string>; query: string; body: Buffer | undefined },
): object {
  const fixed = upload ? { ...parameters, body: streamOf(request) } : parameters;
  if (!input) return fixed;
  const given = body ? parseJson(body) : Object.fromEntries(new URLSearchParams(query));
  return { ...parseInput(input, keyed ? withKey(request, given) : given), ...fixed };
}

function withKey({ headers }: IncomingMessage, body: unknown): unknown {
  const key = headers["idempotency-key"];
  if (key === undefined || !isJsonObject(body)) return body;
  return (body.idempotency_key ?? key) === key
    ? { ...body, idempotency_key: key }
    : refuse("invalid_request", "The Idempotency-Key header and the body's idempotency_key differ.");
}

function parseJson(body: Buffer): unknown {
  try {
    return body.length === 0 ? {} : JSON.parse(utf8.decode(body));
  } catch (error) {
    // The parser's own message quotes the body, which may hold a secret.
    const position = /position (\d+)/.exec(String(error))?.[1];
    return refuse(
      "invalid_json",
      `The body is not valid JSON in UTF-8${position ? `, at character ${position}` : ""}.`,
    );
  }
}
