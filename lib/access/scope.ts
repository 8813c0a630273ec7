import type { Queryable } from "@/lib/db/database.ts";
import { refuse } from "@/lib/platform/errors.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import type { Person } from "@/sdk/src/core/action/action.ts";
import { can, rolesWith, type Permission, type Role } from "./permissions.ts";

/** No value has this key, so a scope can't be written as a literal: it must come from lib/access. */
declare const checked: unique symbol;

interface Checked {
  readonly [checked]: true;
  platform: Platform;
}

/** Whoever is asking, with no credentials. */
export interface PublicScope extends Checked {
  /** The network address that the request came from. */
  peer: string;
}

export interface UserScope extends Checked {
  user: { id: string; email: string };
  organisationId: string;
  role: Role;
  /** Unset for a user token. */
  sessionId?: string;
  /** The person as they are now. Throws if the session, the token or their place in the project has ended. */
  recheck(tx?: Queryable): Promise<UserScope>;
}

export interface ProjectScope extends UserScope {
  project: { id: string; name: string; isDemo: boolean };
}

/** A project key. It can ask, never answer: no operation on another scope takes it. */
export interface AgentScope extends Checked {
  keyId: string;
  projectId: string;
  /** The only agent that the key may speak for. */
  pinnedAgent: string | null;
  /** In milliseconds since 1970, or infinite. */
  keyExpiresAt: number;
  /** Throws if the key has been revoked or has expired since. For held requests. */
  recheck(): Promise<unknown>;
}

export type Unchecked<Scope> = Omit<Scope, typeof checked>;

/** Who may run an operation: a role's permission, any project key, or anyone. */
export type Access = Permission | "agent" | "public";

export interface Operation<Scope, Input, Output> {
  (scope: Scope, input: Input, signal?: AbortSignal): Promise<Output>;
  access: Access;
}

type Work<Scope, Input, Output> = (scope: Scope, input: Input, signal?: AbortSignal) => Promise<Output>;

/** Something that a person does. The permission is checked on every call, from a page or from the API. */
export function operation<Scope extends UserScope, Input, Output>(
  permission: Permission,
  work: Work<Scope, Input, Output>,
): Operation<Scope, Input, Output> {
  const checkedWork: Work<Scope, Input, Output> = async (scope, input, signal) => {
    requirePermission(scope, permission);
    return work(scope, input, signal);
  };
  return Object.assign(checkedWork, { access: permission });
}

export function agentOperation<Input extends { agent: string }, Output>(
  work: Work<AgentScope, Input, Output>,
): Operation<AgentScope, Input, Output> {
  const checkedWork: Work<AgentScope, Input, Output> = async (scope, input, signal) => {
    requireAgent(scope, input.agent);
    return work(scope, input, signal);
  };
  return Object.assign(checkedWork, { access: "agent" as const });
}

/** For a key that is pinned, and so says by itself which agent is asking. */
export function pinnedOperation<Input extends object, Output>(
  work: Work<AgentScope, Input & { agent: string }, Output>,
): Operation<AgentScope, Input, Output> {
  const checkedWork: Work<AgentScope, Input, Output> = async (scope, input, signal) => {
    if (scope.pinnedAgent === null)
      refuse(
        "key_not_pinned",
        "Hosted skills need a key that is pinned to one agent. Create one under Keys.",
      );
    return agentOperation(work)(scope, { agent: scope.pinnedAgent, ...input }, signal);
  };
  return Object.assign(checkedWork, { access: "agent" as const });
}

export function publicOperation<Input, Output>(
  work: Work<PublicScope, Input, Output>,
): Operation<PublicScope, Input, Output> {
  return Object.assign(work, { access: "public" as const });
}

export function requireAgent({ pinnedAgent }: AgentScope, agent: string): void {
  if (pinnedAgent !== null && pinnedAgent !== agent)
    refuse("wrong_agent", `This key is pinned to the agent ${pinnedAgent}, and can't act as ${agent}.`);
}

export function requirePermission({ role }: UserScope, permission: Permission): void {
  if (!can(role, permission)) {
    refuse("forbidden", `Your role is ${role}. This needs one of: ${rolesWith(permission).join(", ")}.`);
  }
}

export function personOf({ user }: Pick<UserScope, "user">): Person {
  return { id: user.id, name: user.email };
}
