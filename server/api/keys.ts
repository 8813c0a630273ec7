import { endpoint, type Endpoint } from "@/lib/http/endpoint.ts";
import { issuedKeySchema, keySchema } from "@/lib/keys/key-view.ts";
import {
  createKey,
  createKeyInput,
  listKeys,
  revokeKey,
  rotateKey,
  rotateKeyInput,
} from "@/lib/keys/keys.ts";
import { pageOf } from "@/lib/platform/fields.ts";

export const keyEndpoints: Endpoint[] = [
  endpoint({
    method: "GET",
    path: "/v1/projects/{project_id}/keys",
    summary: "List the project's keys.",
    response: pageOf(keySchema),
    run: listKeys,
  }),
  endpoint({
    method: "POST",
    path: "/v1/projects/{project_id}/keys",
    summary: "Create a project key.",
    input: createKeyInput,
    response: issuedKeySchema,
    run: createKey,
  }),
  endpoint({
    method: "POST",
    path: "/v1/projects/{project_id}/keys/{key_id}/rotate",
    summary: "Replace a key. The old one works until the overlap ends.",
    input: rotateKeyInput,
    response: issuedKeySchema,
    errors: ["key_not_active"],
    run: rotateKey,
  }),
  endpoint({
    method: "DELETE",
    path: "/v1/projects/{project_id}/keys/{key_id}",
    summary: "Revoke a key.",
    response: keySchema,
    run: revokeKey,
  }),
];
