import { z } from "zod";
import { operation, type ProjectScope } from "@/lib/access/scope.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { canonicalJson, type JsonObject } from "@/sdk/src/core/json.ts";
import { nameKey } from "@/sdk/src/core/policy/names.ts";
import { attempt, Refusal } from "@/sdk/src/core/refusal.ts";
import { MAX_SKILLS } from "../definition.ts";
import { parseDefinition } from "../draft.ts";
import { checkDefinition } from "../hosted/check-definition.ts";
import { checkCredential, originOf } from "../hosted/credential.ts";
import { credentialSchema } from "../hosted/definition.ts";
import { insertHosted } from "../manage.ts";
import { definitionText, refuseTakenName } from "../store.ts";
import type { ImportResult } from "../views.ts";
import { follow, objectOf, readDocument, skip } from "./document.ts";
import { addEach } from "./each-item.ts";
import { nameOf, readOperation, serverOf, type Operation } from "./operation.ts";

const OPERATION_KEYS = ["get", "put", "post", "delete", "patch", "options", "head", "trace"];

export const openApiInput = z.strictObject({
  document: z.string().describe("OpenAPI 3.0 or 3.1, as JSON or YAML."),
  server_url: z.string().trim().max(2_000).optional().describe("In place of the document's first server."),
  credential: credentialSchema.optional(),
  only: z.array(z.string()).max(MAX_SKILLS).optional().describe("The names to add. Without it, all."),
  dry_run: z.boolean().default(false).describe("Say what would be added, and add nothing."),
});

export const importOpenApi = operation(
  "skills:manage",
  async (scope: ProjectScope, input: z.infer<typeof openApiInput>): Promise<ImportResult> => {
    const document = await readDocument(input.document);
    const server = input.server_url || serverOf(document.servers);
    if (!server || !/^https?:\/\//i.test(server))
      refuse(
        "invalid_document",
        "The document gives no whole address for its server. Enter the server's address.",
      );
    const { operations, skipped } = operationsOf(document);
    const only = input.only && new Set(input.only);
    for (const name of only ?? [])
      if (!operations.some((found) => found.name === name))
        skipped.push({ name, reason: "The document has no operation of this name." });
    const names = new Set<string>();
    const schemes = objectOf(objectOf(document.components).securitySchemes);
    const assumesBearer = input.credential !== undefined && Object.keys(schemes).length === 0;
    let credentialGoes: string | undefined;

    const add = async (found: Operation): Promise<ImportResult["added"][number]> => {
      const own = serverOf(found.own.servers ?? found.shared.servers);
      const address = own?.startsWith("/") ? originOf(server) + own : (own ?? server);
      // Or one line deep in a document could send the credential to a host that nobody looked at.
      if (originOf(address) !== originOf(server)) skip("It has a server of its own, on another host.");
      const { draft, notes } = readOperation(document, found, address);
      if (assumesBearer)
        notes.add("The document doesn't say how to sign in, so the credential goes as a bearer token.");
      const definition = parseDefinition(assumesBearer ? { ...draft, auth: { type: "bearer" } } : draft);
      const { name, auth, request } = definition;
      definitionText(definition);
      checkDefinition(scope.platform, definition);
      if (names.has(nameKey(name))) skip(`An earlier operation is named ${name} too.`);
      names.add(nameKey(name));
      await refuseTakenName(scope.platform.db, { projectId: scope.project.id, kind: "hosted", name });

      const fits = auth.type !== "none" && (credentialGoes ??= canonicalJson(auth)) === canonicalJson(auth);
      const credential = fits ? input.credential : undefined;
      if (credential !== undefined) checkCredential(definition, credential);
      else if (auth.type !== "none" && !fits)
        notes.add("It needs another kind of credential than the first.");
      else if (input.credential && !fits) notes.add("The document asks for no credential, so none is sent.");
      const row = input.dry_run
        ? undefined
        : await insertHosted(scope, { definition, credential, source: "OpenAPI" });
      return { id: row?.id, name, summary: `${request.method} ${request.url}`, notes: [...notes] };
    };
    const result = await addEach(
      operations
        .filter((found) => only?.has(found.name) ?? true)
        .map((found) => ({ label: `${found.method.toUpperCase()} ${found.path}`, add: () => add(found) })),
    );
    return { ...result, skipped: [...skipped, ...result.skipped] };
  },
);

function operationsOf(document: JsonObject): { operations: Operation[]; skipped: ImportResult["skipped"] } {
  const operations: Operation[] = [];
  const taken = new Set<string>();
  const skipped = Object.keys(objectOf(document.webhooks)).map((name) => ({
    name,
    reason: "It is a webhook: a request that the service makes, not one that it takes.",
  }));
  for (const [path, item] of Object.entries(objectOf(document.paths))) {
    const shared = attempt(() => follow(document, item));
    if (shared instanceof Refusal) skipped.push({ name: path, reason: shared.message });
    else
      for (const method of OPERATION_KEYS.filter((key) => shared[key] !== undefined)) {
        const found = { method, path, shared, own: objectOf(shared[method]) };
        const name = nameOf(found, taken);
        taken.add(nameKey(name));
        operations.push({ ...found, name });
      }
    if (operations.length + skipped.length > MAX_SKILLS)
      refuse(
        "invalid_document",
        `The document has more than ${MAX_SKILLS} operations. Keep only the paths that you need.`,
      );
  }
  if (operations.length + skipped.length === 0) refuse("invalid_document", "The document has no operations.");
  return { operations, skipped };
}
