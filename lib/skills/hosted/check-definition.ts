import { objectionToUrl } from "@/lib/outbound/guard.ts";
import { refuse } from "@/lib/platform/errors.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import { isJsonObject, type Json } from "@/sdk/src/core/json.ts";
import { compileInputSchema } from "@/sdk/src/core/policy/input-schema.ts";
import { messageOf } from "@/sdk/src/core/refusal.ts";
import { Shield } from "@/sdk/src/core/shield/secrets.ts";
import type { HostedDefinition } from "./definition.ts";
import { FILTERS, placeholdersIn } from "./template.ts";

/** They say where a request goes, where it ends, or how its reply is packed. */
const RESERVED_HEADER =
  /^(?:host|forwarded|x-forwarded-.*|x-(?:original|rewrite)-url|x-(?:http-)?method.*|connection|upgrade|expect|te|content-length|transfer-encoding|accept-encoding|range|proxy-.*)$/i;
const MOVE_IT = "Everyone in the project can read a definition, so enter it as the credential instead.";

function invalid(message: string): never {
  return refuse("invalid_skill", message);
}

/** Throws a Refusal that says what to change. */
export function checkDefinition({ config }: Platform, definition: HostedDefinition): void {
  const { url, method, body } = definition.request;
  const objection = objectionToUrl(config.allowedHosts, url);
  if (/^[^/]*\/*[^/]*[{}]/.test(url))
    invalid("The address's host must be fixed. Only its path can hold arguments.");
  if (objection) refuse("address_refused", objection);
  const bare = url.replace(/\{args\.[^{}]+\}|\{action_id\}/g, "x");
  if (/^[^/]*\/*[^/]*@/.test(bare)) invalid(`The address holds a user name or a password. ${MOVE_IT}`);
  if (/[?#]/.test(bare))
    invalid("The address must end before any ? or #. List its parameters under the query.");
  if (/[{}\s\\]/.test(bare)) invalid("Write an argument in the address as {args.NAME}, and a space as %20.");
  if (method === "GET" && body !== undefined) invalid("A GET request has no body.");
  checkHeaders(definition);
  checkPlaceholders(definition);
  refuseSecrets(definition);
  try {
    if (definition.input_schema) compileInputSchema(definition.input_schema);
  } catch (error) {
    invalid(`The input schema can't be used. ${messageOf(error)}`);
  }
}

function checkHeaders({ request, auth }: HostedDefinition): void {
  const names = Object.keys(request.headers ?? {});
  const reserved = [...names, ...(auth.type === "header" ? [auth.name] : [])].find((name) =>
    RESERVED_HEADER.test(name),
  );
  if (reserved) invalid(`A skill can't set the header ${reserved}.`);
  const secret = names.find((name) => /^(?:authorization|cookie)$/i.test(name));
  if (secret) invalid(`The header ${secret} holds a secret. ${MOVE_IT}`);
  const taken = auth.type === "header" ? names : Object.keys(request.query ?? {});
  if ("name" in auth && taken.some((name) => name.toLowerCase() === auth.name.toLowerCase()))
    invalid(`${auth.name} carries the credential, so the request can't set it too.`);
}

function checkPlaceholders({ request, input_schema }: HostedDefinition): void {
  const declared = input_schema?.properties;
  for (const { path, filter } of placeholdersIn(request)) {
    if (filter !== undefined && !Object.hasOwn(FILTERS, filter))
      invalid(`There is no filter "${filter}". There are: ${Object.keys(FILTERS).join(", ")}.`);
    if (path.startsWith("args.") && isJsonObject(declared) && !Object.hasOwn(declared, path.slice(5)))
      invalid(`The request has {${path}}, which is not among the input schema's properties.`);
  }
}

function refuseSecrets({ request: { url, query, headers, body } }: HostedDefinition): void {
  const fixed = JSON.stringify({ url, query, headers, body }, (_key, value: Json) =>
    typeof value === "string" && placeholdersIn(value).length > 0 ? undefined : value,
  );
  const [found] = new Shield().mask(JSON.parse(fixed) as Json).secrets;
  if (found) invalid(`request.${found.path.join(".")} looks like a secret. ${MOVE_IT}`);
}
