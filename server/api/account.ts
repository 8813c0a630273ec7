import { z } from "zod";
import { listSessions, revokeSession, sessionSchema } from "@/lib/access/sessions.ts";
import {
  createToken,
  issuedTokenSchema,
  listTokens,
  revokeToken,
  tokenSchema,
} from "@/lib/access/user-tokens.ts";
import { endpoint, type Endpoint } from "@/lib/http/endpoint.ts";
import { displayName, pageOf } from "@/lib/platform/fields.ts";
import { setUp, setUpInput, setUpResult } from "@/lib/setup/set-up.ts";

export const accountEndpoints: Endpoint[] = [
  endpoint({
    method: "POST",
    path: "/v1/setup",
    summary: "Make the owner, the first project and its key. It works once.",
    input: setUpInput,
    response: setUpResult,
    errors: ["wrong_setup_token", "already_set_up"],
    run: setUp,
  }),
  endpoint({
    method: "GET",
    path: "/v1/sessions",
    summary: "List your browser sessions.",
    response: pageOf(sessionSchema),
    run: listSessions,
  }),
  endpoint({
    method: "DELETE",
    path: "/v1/sessions/{session_id}",
    summary: "Sign one of your sessions out.",
    response: z.object({}),
    run: revokeSession,
  }),
  endpoint({
    method: "GET",
    path: "/v1/tokens",
    summary: "List your user tokens.",
    response: pageOf(tokenSchema),
    run: listTokens,
  }),
  endpoint({
    method: "POST",
    path: "/v1/tokens",
    summary: "Create a user token, which has your role.",
    input: z.object({ name: displayName }),
    response: issuedTokenSchema,
    run: createToken,
  }),
  endpoint({
    method: "DELETE",
    path: "/v1/tokens/{token_id}",
    summary: "Revoke one of your user tokens.",
    response: z.object({}),
    run: revokeToken,
  }),
];
