import { z } from "zod";
import { accountSchema, changePassword, changePasswordInput, getAccount } from "@/lib/access/account.ts";
import { listSessions, revokeSession, sessionSchema } from "@/lib/access/sessions.ts";
import {
  createToken,
  issuedTokenSchema,
  listTokens,
  revokeToken,
  tokenSchema,
} from "@/lib/access/user-tokens.ts";
import { endpoint, type Endpoint } from "@/lib/http/endpoint.ts";
import { displayName, email, pageOf } from "@/lib/platform/fields.ts";
import { setUp, setUpInput, setUpResult } from "@/lib/setup/set-up.ts";
import { linkInput } from "@/lib/teams/join.ts";
import { requestReset, resetPassword } from "@/lib/teams/reset-password.ts";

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
    path: "/v1/account",
    summary: "Say who you are, and how you sign in.",
    response: accountSchema,
    run: getAccount,
  }),
  endpoint({
    method: "PUT",
    path: "/v1/account/password",
    summary: "Change your password, and end your other sessions.",
    input: changePasswordInput,
    response: z.object({}),
    errors: ["wrong_password", "no_password", "too_many_attempts"],
    run: changePassword,
  }),
  endpoint({
    method: "POST",
    path: "/v1/forgot-password",
    summary: "Ask for a reset link by mail. The answer is the same whether or not the email is a member's.",
    input: z.object({ email }),
    response: z.object({}),
    errors: ["no_reset_by_mail", "too_many_attempts"],
    run: requestReset,
  }),
  endpoint({
    method: "POST",
    path: "/v1/reset-password",
    summary: "Set a password with a reset link's token, and end every session and user token.",
    input: linkInput,
    response: z.object({ email: z.string() }),
    errors: ["link_not_valid"],
    run: resetPassword,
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
