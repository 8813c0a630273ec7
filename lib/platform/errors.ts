import { Refusal } from "@/sdk/src/core/refusal.ts";

/** Every error that the API answers with. Responses and the OpenAPI document both come from this table. */
export const ERRORS = {
  invalid_json: { status: 400, meaning: "The body is not JSON." },
  invalid_request: { status: 400, meaning: "A field is missing or has the wrong form." },
  invalid_query: { status: 400, meaning: "A search has an unknown filter or value." },
  invalid_arguments: { status: 400, meaning: "Arguments are not an object of named fields." },
  arguments_too_deep: { status: 400, meaning: "Arguments are nested more than 64 levels deep." },
  unauthenticated: { status: 401, meaning: "No valid user token or session came with the request." },
  invalid_key: { status: 401, meaning: "The project key is missing or not known." },
  key_expired: { status: 401, meaning: "The project key has expired." },
  key_revoked: { status: 401, meaning: "The project key was revoked." },
  wrong_credentials: { status: 401, meaning: "The email or the password is wrong." },
  wrong_setup_token: { status: 403, meaning: "The set-up token is wrong." },
  wrong_password: { status: 403, meaning: "The current password is wrong." },
  forbidden: { status: 403, meaning: "This role, or this kind of credential, can't do that." },
  cross_site: { status: 403, meaning: "A write with a session cookie came from another site." },
  wrong_agent: { status: 403, meaning: "The key is pinned to another agent." },
  agent_not_accepted: {
    status: 403,
    meaning: "The agent is new to a project that has a published Pawprint.",
  },
  key_not_pinned: { status: 403, meaning: "Hosted skills need a key that is pinned to an agent." },
  call_refused: { status: 403, meaning: "The call was blocked, rejected or cancelled, or has expired." },
  own_request: { status: 403, meaning: "The action was asked on the reviewer's own behalf." },
  wrong_reviewer: { status: 403, meaning: "The Pawprint asks for a reviewer from another group." },
  not_found: { status: 404, meaning: "There is no such path, project, key or session." },
  unknown_action: { status: 404, meaning: "The project has no such action." },
  unknown_skill: { status: 404, meaning: "The project hosts no such skill." },
  method_not_allowed: { status: 405, meaning: "The path doesn't take this method." },
  already_set_up: { status: 409, meaning: "Set-up has been done." },
  already_decided: { status: 409, meaning: "The request no longer waits for this reviewer." },
  stale_revision: { status: 409, meaning: "The request changed after the reviewer saw it." },
  stale_version: { status: 409, meaning: "Another version was published after `base_version`." },
  stale_draft: { status: 409, meaning: "Your draft was saved from elsewhere after `revision`." },
  not_reviewable: { status: 409, meaning: "The action was decided under local policy." },
  not_in_doubt: { status: 409, meaning: "Only an action that is in doubt can be settled." },
  not_ended: { status: 409, meaning: "Only an action that has ended can be erased." },
  ledger_mismatch: { status: 409, meaning: "The database no longer holds what was recorded and signed." },
  signing_key_lost: { status: 409, meaning: "The ledger's signing key is gone, or needs another secret." },
  key_not_active: { status: 409, meaning: "The key was revoked, has expired or was rotated already." },
  too_many_channels: { status: 409, meaning: "The project has as many notification channels as it may." },
  needs_review: { status: 409, meaning: "The call waits for a reviewer. Repeat it once it is approved." },
  held: {
    status: 409,
    meaning: "The call is approved, could not start, and may still run. Repeat it to go on.",
  },
  running: { status: 409, meaning: "The call has started, and has not ended yet." },
  in_doubt: { status: 409, meaning: "The call started, and its outcome is unknown. Do not repeat it." },
  stale_skill: { status: 409, meaning: "The skill changed after the given `revision`." },
  wrong_skill_kind: { status: 409, meaning: "Only a hosted skill can be edited or tested." },
  skill_exists: { status: 409, meaning: "Another skill has a name that matches this one." },
  too_many_skills: { status: 409, meaning: "The catalog has as many skills of this kind as it may." },
  too_many_searches: { status: 409, meaning: "The person has as many saved searches as they may." },
  wrong_channel_kind: { status: 409, meaning: "A channel of this kind can't be changed in that way." },
  delivery_under_way: { status: 409, meaning: "The delivery is being sent right now." },
  pawprint_unknown: { status: 409, meaning: "The console doesn't have this Pawprint: send its source." },
  already_member: { status: 409, meaning: "The person with this email is a member already." },
  last_owner: { status: 409, meaning: "The last owner can't be removed or demoted." },
  group_exists: { status: 409, meaning: "Another group has a name that matches this one." },
  no_password: { status: 409, meaning: "The account uses single sign-on, and has no password." },
  no_reset_by_mail: { status: 409, meaning: "The console has no mail server to send a reset link with." },
  link_not_valid: {
    status: 410,
    meaning: "The invitation or reset link is wrong, used, revoked or expired.",
  },
  body_too_large: { status: 413, meaning: "The body is over 8 MB, or holds too many values." },
  arguments_too_large: { status: 413, meaning: "Arguments are over 1 MB." },
  edit_refused: { status: 422, meaning: "The edited arguments break the schema or the policy." },
  search_too_slow: { status: 422, meaning: "The search ran for too long, and was stopped." },
  grant_refused: {
    status: 422,
    meaning: "The grant's condition is wrong, or no grant may pass these reasons.",
  },
  invalid_document: {
    status: 422,
    meaning: "The file is not an OpenAPI 3.0 or 3.1 document that can be read.",
  },
  not_published: { status: 422, meaning: "Hosted skills need a Pawprint that is published for the agent." },
  invalid_skill: { status: 422, meaning: "The skill's definition or credential can't be used." },
  address_refused: { status: 422, meaning: "The address is not public https, and its host is not listed." },
  invalid_pawprint: { status: 422, meaning: "The Pawprint has errors, or another agent's id." },
  missing_pawprint: { status: 422, meaning: "The agent sent no Pawprint, and none is published." },
  skill_failed: { status: 424, meaning: "The hosted skill's request was not sent, or was turned down." },
  too_many_attempts: { status: 429, meaning: "Too many wrong passwords, or requests for a reset." },
  rate_limited: {
    status: 429,
    meaning: "The key or person sends too much. `Retry-After` says how long to wait.",
  },
  internal: { status: 500, meaning: "A fault in the console. Its log has the cause." },
  index_behind: { status: 503, meaning: "The search index is catching up after an import or an upgrade." },
  unavailable: { status: 503, meaning: "The console is starting or stopping, or its database is away." },
} as const satisfies Record<string, { status: number; meaning: string }>;

export type ErrorCode = keyof typeof ERRORS;

export function refuse(code: ErrorCode, message: string): never {
  throw new Refusal(code, message);
}

export function isErrorCode(code: string): code is ErrorCode {
  return Object.hasOwn(ERRORS, code);
}
