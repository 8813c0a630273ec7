import { refuse } from "@/lib/platform/errors.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import { seal, unseal } from "@/lib/platform/sealing.ts";
import { canonicalJson } from "@/sdk/src/core/json.ts";
import type { BuiltRequest } from "./build-request.ts";
import type { HostedDefinition } from "./definition.ts";

/**
 * The address is part of the key, so a credential doesn't open for any other, however the row came to change.
 * All of it counts, since many people's services can share one host.
 */
function placeOf(skillId: string, { request, auth }: HostedDefinition): string {
  return `skills ${canonicalJson([skillId, request.url, auth])}`;
}

export function sealCredential(
  platform: Platform,
  skillId: string,
  definition: HostedDefinition,
  credential: string | undefined,
): string | null {
  return credential === undefined ? null : seal(platform, placeOf(skillId, definition), credential);
}

export function openCredential(
  platform: Platform,
  { id, sealedCredential }: { id: string; sealedCredential: string | null },
  definition: HostedDefinition,
): string | undefined {
  return sealedCredential === null ? undefined : unseal(platform, placeOf(id, definition), sealedCredential);
}

export function checkCredential(definition: HostedDefinition, credential: string | undefined): void {
  const { type } = definition.auth;
  const invalid = (message: string): never => refuse("invalid_skill", message);
  if (credential === undefined) {
    if (type !== "none")
      invalid("Enter the credential. It is kept only for one address and way of sending it.");
    return;
  }
  if (type === "none") invalid("Say how the credential is sent, or leave it out.");
  if (type === "basic" && !credential.includes(":")) invalid("Write the credential as user:password.");
  if (type === "url" && originOf(credential) !== definition.request.url)
    invalid("The credential must be the whole address, and the skill's address only its scheme and host.");
  if (type !== "url" && JSON.stringify(definition).includes(credential))
    invalid("The definition holds the credential itself, where everyone in the project could read it.");
}

export function originOf(address: string): string | undefined {
  return URL.canParse(address) ? new URL(address).origin : undefined;
}

export function withCredential(
  request: BuiltRequest,
  { auth }: HostedDefinition,
  credential: string,
): BuiltRequest {
  const header = (name: string, value: string): BuiltRequest => ({
    ...request,
    headers: { ...request.headers, [name.toLowerCase()]: value },
  });
  const joined = (url: string, search: string): BuiltRequest => ({
    ...request,
    url: search ? `${url}${url.includes("?") ? "&" : "?"}${search}` : url,
  });
  switch (auth.type) {
    case "none":
      return request;
    case "bearer":
      return header("authorization", `Bearer ${credential}`);
    case "basic":
      return header("authorization", `Basic ${btoa(credential)}`);
    case "header":
      return header(auth.name, credential);
    case "query":
      return joined(request.url, new URLSearchParams({ [auth.name]: credential }).toString());
    case "url":
      return joined(credential.replace(/#.*/, ""), request.url.split("?")[1] ?? "");
  }
}

/** The heart of the credential, and then each other part or form of it that a service might repeat. */
export function secretsOf({ auth, request }: HostedDefinition, credential: string): string[] {
  if (auth.type === "url") {
    const { pathname, search, username, password } = new URL(credential);
    const parts = [
      ...(pathname + search).split(/[/?&=]/).filter(({ length }) => length >= 8),
      username,
      password,
    ];
    return [pathname + search, credential.replace(request.url, ""), ...parts, `${username}:${password}`];
  }
  if (auth.type !== "basic")
    return [credential, ...credential.split(/[ =;]/).filter(({ length }) => length >= 8)];
  const [user = "", password = ""] = credential.split(/:(.*)/);
  // Some services take their key as the user, with a token password or none.
  return [user.length > password.length ? user : password, password, credential, btoa(credential)];
}
