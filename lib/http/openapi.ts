import { z } from "zod";
import { rolesWith } from "@/lib/access/permissions.ts";
import type { Access } from "@/lib/access/scope.ts";
import { ERRORS, type ErrorCode } from "@/lib/platform/errors.ts";
import { parameterNames, takesJsonBody, type Endpoint } from "./endpoint.ts";
import { parameterSchema } from "./read-input.ts";

type JsonSchema = z.core.JSONSchema.BaseSchema;

const errorSchema = z
  .object({ error: z.object({ code: z.string(), message: z.string() }) })
  .meta({ id: "Error" });

const STREAMED = {
  events: { "text/event-stream": { schema: { type: "string" } } },
  download: { "*/*": { schema: { type: "string", format: "binary" } } },
};

/** Turns zod schemas into JSON Schema, gathering those that have an id as the document's components. */
class Components {
  readonly schemas: Record<string, unknown> = {};

  convert(schema: z.ZodType): JsonSchema {
    // Inside an object, a schema with an id comes out as a reference even when it is the whole body.
    const converted = z.toJSONSchema(z.object({ schema }), { io: "input" });
    const text = JSON.stringify(converted).replaceAll('"#/$defs/', '"#/components/schemas/');
    const { $defs, properties } = JSON.parse(text) as JsonSchema;
    Object.assign(this.schemas, $defs);
    return properties?.schema as JsonSchema;
  }

  json(schema: z.ZodType): object {
    return { "application/json": { schema: this.convert(schema) } };
  }
}

/** `referenced` are schemas that others name only by `$ref`. */
export function openApiDocument(
  endpoints: readonly Endpoint[],
  version: string,
  referenced: z.ZodType[],
): object {
  const components = new Components();
  for (const schema of referenced) components.convert(schema);
  const paths: Record<string, Record<string, object>> = {};
  for (const endpoint of endpoints) {
    (paths[endpoint.path] ??= {})[endpoint.method.toLowerCase()] = describe(endpoint, components);
  }
  const bearer = (description: string): object => ({ type: "http", scheme: "bearer", description });
  return {
    openapi: "3.1.0",
    info: { title: "Pawly", version, license: { name: "Apache-2.0", identifier: "Apache-2.0" } },
    paths,
    components: {
      schemas: components.schemas,
      securitySchemes: {
        projectKey: bearer("An agent's key. It can ask, never answer."),
        userToken: bearer("A person's token. It has its owner's role."),
      },
    },
  };
}

function describe(endpoint: Endpoint, components: Components): object {
  const { path, summary, input, upload, response, run } = endpoint;
  const query = input && !takesJsonBody(endpoint) ? components.convert(input) : {};
  const content = typeof response === "string" ? STREAMED[response] : components.json(response);
  const body = upload ? STREAMED.download : input && takesJsonBody(endpoint) && components.json(input);
  return {
    summary,
    ...describeAccess(run.access),
    parameters: [
      ...parameterNames(path).map((name) => ({
        name,
        in: "path",
        required: true,
        schema: components.convert(parameterSchema(name)),
      })),
      ...Object.entries(query.properties ?? {}).map(([name, schema]) => ({ name, in: "query", schema })),
      ...(endpoint.keyed ? [{ name: "Idempotency-Key", in: "header", schema: { type: "string" } }] : []),
    ],
    requestBody: body ? { required: true, content: body } : undefined,
    responses: { 200: { description: "Done.", content }, ...describeErrors(errorsOf(endpoint), components) },
  };
}

function describeAccess(access: Access): object {
  if (access === "public") return { security: [] };
  if (access === "agent") return { security: [{ projectKey: [] }] };
  return { security: [{ userToken: [] }], description: `Roles: ${rolesWith(access).join(", ")}.` };
}

function errorsOf(endpoint: Endpoint): ErrorCode[] {
  const { path, input, errors = [], run } = endpoint;
  const codes = [...errors];
  if (input) codes.push("invalid_request");
  if (input && takesJsonBody(endpoint)) codes.push("invalid_json", "body_too_large");
  if (run.access === "agent")
    codes.push("invalid_key", "key_expired", "key_revoked", "forbidden", "wrong_agent");
  else if (run.access !== "public") codes.push("unauthenticated", "forbidden");
  if (run.access !== "public") codes.push("rate_limited");
  if (parameterNames(path).length > 0) codes.push("not_found");
  return [...codes, "internal", "unavailable"];
}

function describeErrors(codes: ErrorCode[], components: Components): object {
  const lines = new Map<number, string[]>();
  for (const code of codes) {
    const { status, meaning } = ERRORS[code];
    lines.set(status, [...(lines.get(status) ?? []), `\`${code}\`: ${meaning}`]);
  }
  const content = components.json(errorSchema);
  return Object.fromEntries(
    [...lines].map(([status, meanings]) => [status, { description: meanings.join(" "), content }]),
  );
}
