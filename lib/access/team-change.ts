import type { Queryable } from "@/lib/db/database.ts";
import { changeUnderLock } from "@/lib/ledger/change-under-lock.ts";
import { recordChange, type TeamChangeType } from "@/lib/ledger/record-change.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import type { Person } from "@/sdk/src/core/action/action.ts";
import type { JsonObject } from "@/sdk/src/core/json.ts";
import type { Permission, Role } from "./permissions.ts";
import { operation, personOf, requirePermission, type Operation, type UserScope } from "./scope.ts";

/** One transaction on an organisation's people or their credentials. */
export interface TeamChange {
  tx: Queryable;
  organisationId: string;
  actor: Person;
  /** Appends to the organisation's ledger. */
  record(type: TeamChangeType, data: JsonObject): Promise<void>;
  /** Sends this signal after the commit. */
  wake(topic: string): void;
}

/** A change by someone who is signed in. */
export interface MemberChange extends TeamChange {
  /** The actor's role at this moment. */
  role: Role;
}

export function teamChange(
  tx: Queryable,
  organisationId: string,
  actor: Person,
  wakes: string[] = [],
): TeamChange {
  const record: TeamChange["record"] = (type, data) =>
    recordChange(tx, organisationId, { type, actor, data });
  return { tx, organisationId, actor, record, wake: (topic) => void wakes.push(topic) };
}

/** The lock on the organisation's ledger makes these take turns across instances, so what `work` reads holds. */
export function changeTeam<Result>(
  platform: Platform,
  organisationId: string,
  actor: Person,
  work: (change: TeamChange) => Promise<Result>,
): Promise<Result> {
  const wakes: string[] = [];
  return changeUnderLock(platform, organisationId, wakes, (tx) =>
    work(teamChange(tx, organisationId, actor, wakes)),
  );
}

/** Checks the caller again once it is their turn: the change before may have demoted or removed them. */
export function changeTeamAs<Result>(
  scope: UserScope,
  permission: Permission,
  work: (change: MemberChange) => Promise<Result>,
): Promise<Result> {
  return changeTeam(scope.platform, scope.organisationId, personOf(scope), async (change) => {
    const current = await scope.recheck(change.tx);
    requirePermission(current, permission);
    return work({ ...change, role: current.role });
  });
}

/** An operation that is one such change and nothing else. */
export function teamOperation<Input, Output>(
  permission: Permission,
  work: (change: MemberChange, input: Input) => Promise<Output>,
): Operation<UserScope, Input, Output> {
  return operation(permission, (scope: UserScope, input: Input) =>
    changeTeamAs(scope, permission, (change) => work(change, input)),
  );
}
