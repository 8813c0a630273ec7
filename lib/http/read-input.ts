import type { IncomingMessage } from "node:http";
import readBody from "raw-body";
import type { z } from "zod";
import { refuse } from "@/lib/platform/errors.ts";
import { agentId, describeIssues, id } from "@/lib/platform/fields.ts";
import { isJsonObject } from "@/sdk/src/core/json.ts";
import { MAX_BODY_BYTES } from "@/sdk/src/core/protocol/limits.ts";
import { streamOf } from "./arrival.ts";
import { takesJsonBody, type Endpoint } from "./endpoint.ts";

// Fatal, so that a damaged body is refused rather than stored with other characters than were sent.
const utf8 = new TextDecoder("utf-8", { fatal: true });

export function parameterSchema(name: string): z.ZodString {
  return name === "agent" ? agentId : id;
}

/** The checked query or body, with the path's parameters. */
export async function readInput(
  request: IncomingMessage,
  endpoint: Endpoint,
  parameters: Record<string, string>,
  query: string,
): Promise<object> {
  for (const [name, value] of Object.entries(parameters)) {
    if (!parameterSchema(name).safeParse(value).success)
      refuse("not_found", `The path's ${name} is not a valid one.`);
  }
  const { input, upload } = endpoint;
  const fixed = upload ? { ...parameters, body: streamOf(request) } : parameters;
  if (!input) return fixed;
  const given = takesJsonBody(endpoint)
    ? await readJson(request)
    : Object.fromEntries(new URLSearchParams(query));
  const { data, error } = input.safeParse(endpoint.keyed ? withKey(request, given) : given);
  return error ? refuse("invalid_request", describeIssues(error)) : { ...data, ...fixed };
}

function withKey({ headers }: IncomingMessage, body: unknown): unknown {
  const key = headers["idempotency-key"];
  if (key === undefined || !isJsonObject(body)) return body;
  return (body.idempotency_key ?? key) === key
    ? { ...body, idempotency_key: key }
    : refuse("invalid_request", "The Idempotency-Key header and the body's idempotency_key differ.");
}

async function readJson(request: IncomingMessage): Promise<unknown> {
  const body = await readBody(request, {
    limit: MAX_BODY_BYTES,
    length: request.headers["content-length"],
  }).catch((error: { type?: string }) =>
    error.type === "entity.too.large"
      ? refuse("body_too_large", "The request's body is over the limit of 8 MB.")
      : refuse("invalid_request", "The request's body ended early."),
  );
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
