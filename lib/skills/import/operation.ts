import { isJsonObject, type Json, type JsonObject } from "@/sdk/src/core/json.ts";
import { nameKey } from "@/sdk/src/core/policy/names.ts";
import { MAX_DESCRIPTION_LENGTH } from "@/sdk/src/core/protocol/catalog.ts";
import { attempt, Refusal } from "@/sdk/src/core/refusal.ts";
import { nameWords } from "@/sdk/src/core/text/words.ts";
import { MAX_DEFINITION_LENGTH, skillName } from "../definition.ts";
import { METHODS, type Auth, type HostedDraft } from "../hosted/definition.ts";
import { flagOf, follow, listOf, objectOf, skip, stringOf } from "./document.ts";
import { SchemaCopier, TOO_LARGE } from "./schema-copier.ts";
import { authOf } from "./security.ts";

export interface Operation {
  name: string;
  method: string;
  path: string;
  /** What the path's operations share. */
  shared: JsonObject;
  own: JsonObject;
}

const MOST_PARAMETERS = 500;
/** OpenAPI says to ignore the first three, and Pawly sets the last. */
const OWN_HEADERS = /^(?:accept|content-type|authorization|idempotency-key)$/i;

/** Its `operationId`, unless that is taken or makes no name: then its method and path. */
export function nameOf({ method, path, own }: Omit<Operation, "name">, taken: ReadonlySet<string>): string {
  const [given = "", plain = ""] = [stringOf(own.operationId) ?? "", `${method} ${path}`].map((text) =>
    nameWords(text).join("_"),
  );
  return skillName.safeParse(given).success && !taken.has(nameKey(given)) ? given : plain;
}

/** The first server's address, with its variables' defaults. */
export function serverOf(servers: Json | undefined): string | undefined {
  const { url, variables } = objectOf(listOf(servers)[0]);
  return stringOf(url)?.replace(/\{([^{}]+)\}/g, (whole, name: string) => {
    const given = objectOf(objectOf(variables)[name]).default;
    return typeof given === "object" || given === undefined ? whole : String(given);
  });
}

/** Makes one operation into a definition, or throws a Refusal that says why not. */
export function readOperation(
  document: JsonObject,
  operation: Operation,
  server: string,
  [depth = 0, ...shallower]: number[] = [Infinity, 4, 2, 1],
): { draft: HostedDraft; notes: Set<string> } {
  const reader = new OperationReader(document, depth);
  const draft = attempt(() => reader.read(operation, server));
  const isTooLarge =
    draft instanceof Refusal
      ? draft.message === TOO_LARGE
      : JSON.stringify(draft).length > MAX_DEFINITION_LENGTH;
  if (isTooLarge && shallower.length > 0) return readOperation(document, operation, server, shallower);
  if (draft instanceof Refusal) throw draft;
  return { draft, notes: reader.notes };
}

class OperationReader {
  readonly notes = new Set<string>();
  readonly #document: JsonObject;
  readonly #copier: SchemaCopier;
  readonly #properties = new Map<string, Json>();
  readonly #required: string[] = [];

  constructor(document: JsonObject, depth: number) {
    this.#document = document;
    this.#copier = new SchemaCopier(document, this.notes, depth);
  }

  read(operation: Operation, server: string): HostedDraft {
    const { own, path } = operation;
    const method = METHODS.find((each) => each === operation.method.toUpperCase());
    if (!method) skip(`${operation.method.toUpperCase()} requests can't be hosted.`);
    if (!path.startsWith("/")) skip('Its path must start with "/".');
    const auth = authOf(this.#document, own, this.notes);
    const places = this.#parameters(operation, auth);
    const body = this.#body(follow(this.#document, own.requestBody), method, places.header);
    const filledPath = path.replace(
      /\{([^{}]+)\}/g,
      (_whole, name: string) =>
        places.path.get(name) ?? skip(`Its path has {${name}}, which no parameter describes.`),
    );
    if (flagOf(own.deprecated)) this.notes.add("The document marks it as deprecated.");
    const words = new Set([own.summary, own.description].flatMap((text) => stringOf(text) ?? []));
    return {
      name: operation.name,
      description: [...words].join("\n\n").slice(0, MAX_DESCRIPTION_LENGTH) || undefined,
      input_schema: {
        type: "object",
        properties: Object.fromEntries(this.#properties),
        required: this.#required,
        additionalProperties: false,
      },
      request: {
        method,
        url: server.replace(/\/$/, "") + filledPath,
        query: places.query.size > 0 ? Object.fromEntries(places.query) : undefined,
        headers: places.header.size > 0 ? Object.fromEntries(places.header) : undefined,
        ...body,
      },
      auth,
    };
  }

  /** Declares an argument, and returns its placeholder. */
  #argument(name: string, schema: Json, required: boolean, filter = ""): string {
    if (this.#properties.has(name) || /^$|[{}|]/.test(name))
      skip(`It can't have an argument named "${name}".`);
    this.#properties.set(name, schema);
    if (required) this.#required.push(name);
    return `{args.${name}${filter}}`;
  }

  #parameters(
    { shared, own }: Operation,
    auth: Auth,
  ): Record<"path" | "query" | "header", Map<string, string>> {
    const places = { path: new Map(), query: new Map(), header: new Map() };
    const listed = [...listOf(shared.parameters), ...listOf(own.parameters)];
    if (listed.length > MOST_PARAMETERS) skip(`It has more than ${MOST_PARAMETERS} parameters.`);
    // The operation's own replace the path's.
    const all = listed.map((each) => follow(this.#document, each));
    for (const parameter of new Map(
      all.map((each) => [`${stringOf(each.in)} ${stringOf(each.name)}`, each]),
    ).values()) {
      const [name = "", place] = [stringOf(parameter.name), parameter.in];
      const isCredential =
        "name" in auth && auth.type === place && auth.name.toLowerCase() === name.toLowerCase();
      if (isCredential || (place === "header" && OWN_HEADERS.test(name))) continue;
      const description = stringOf(parameter.description);
      const schema: JsonObject = {
        ...this.#copier.copy(parameter.schema),
        ...(description && { description }),
      };
      const filter = filterFor(parameter, schema);
      if (filter === undefined || (place !== "path" && place !== "query" && place !== "header")) {
        const fault = `parameter ${name} goes in a cookie or has a style that can't be sent`;
        if (parameter.required) skip(`Its ${fault}.`);
        this.notes.add(`The optional ${fault}, so it is left out.`);
        continue;
      }
      const argument = this.#properties.has(name) ? `${place}_${name}` : name;
      const key = parameter.style === "deepObject" && schema.type === "array" ? `${name}[]` : name;
      places[place].set(
        key,
        this.#argument(argument, schema, place === "path" || flagOf(parameter.required) === true, filter),
      );
    }
    return places;
  }

  #body(
    { content, required }: JsonObject,
    method: string,
    headers: Map<string, string>,
  ): Pick<HostedDraft["request"], "body" | "encoding"> {
    const types = Object.keys(objectOf(content));
    if (types.length === 0) return {};
    const plain = types.find((type) =>
      /^(?:application\/json|\*\/\*|application\/\*\+json)(?:;|$)/i.test(type),
    );
    const json = plain ?? types.find((type) => /^application\/[\w.-]+\+json(?:;|$)/i.test(type));
    const type = json ?? types.find((each) => /^application\/x-www-form-urlencoded/i.test(each));
    if (!type) skip(`Its body is ${types.join(" or ")}, and only JSON and forms can be sent.`);
    const media = objectOf(objectOf(content)[type]);
    const schema = this.#copier.copy(media.schema);
    const encoding = json ? "json" : "form";
    const fields = Object.entries(objectOf(schema.properties));
    if (fields.length === 0 && schema.additionalProperties === false && !json) return {};
    if (method === "GET") {
      if (flagOf(required) === true) skip("It needs a body, which a GET request can't have.");
      this.notes.add("Its optional body is left out, since a GET request can't have one.");
      return {};
    }
    if (json && !plain) headers.set("Content-Type", json);
    // As arguments of their own, a Pawprint can write `args.amount` and a reviewer can edit one at a time.
    const isFlat = fields.length > 0 && !schema.anyOf && !isJsonObject(schema.additionalProperties);
    if (!isFlat) return { encoding, body: this.#argument("body", schema, flagOf(required) === true) };
    if (follow(this.#document, media.schema).additionalProperties === true)
      this.notes.add("Only the fields that the document names can be sent.");
    const body = fields.map(([name, field]) => {
      const isDeep = objectOf(objectOf(media.encoding)[name]).style === "deepObject";
      const items = objectOf(objectOf(field).items);
      const key = isDeep && items.type !== undefined && items.type !== "object" ? `${name}[]` : name;
      const argument = this.#properties.has(name) ? `body_${name}` : name;
      return [key, this.#argument(argument, field, listOf(schema.required).includes(name))];
    });
    return { encoding, body: Object.fromEntries(body) };
  }
}

/** How a parameter's value is written: as it is, or as a list with commas. Undefined if neither fits. */
function filterFor(
  { style, explode, content, in: place }: JsonObject,
  { type }: JsonObject,
): string | undefined {
  if (content !== undefined) return undefined;
  if (style === "deepObject") return place === "query" ? "" : undefined;
  const types = [type].flat();
  if ((style !== undefined && style !== "form" && style !== "simple") || types.includes("object"))
    return undefined;
  return types.includes("array") && (place !== "query" || flagOf(explode) === false) ? "|comma" : "";
}
