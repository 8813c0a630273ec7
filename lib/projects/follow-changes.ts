import { setTimeout as sleep } from "node:timers/promises";
import { operation, type UserScope } from "@/lib/access/scope.ts";
import { topics } from "@/lib/db/signals.ts";
import { Alarm } from "@/lib/platform/alarm.ts";
import { listProjects } from "./projects.ts";

/** A busy project would otherwise make each page reload with every commit. */
const SPACING_MS = 100;
const RECHECK_MS = 5_000;

/** Undefined is a heartbeat. */
export type ChangeStream = AsyncIterable<{ project_id: string } | { renamed: string } | undefined>;

/** Names each project as its actions or its name change. It carries no data: a page then reads what it may see. */
export const followChanges = operation("projects:read", (scope: UserScope, _input: object, disconnected) =>
  Promise.resolve<ChangeStream>(changes(scope, disconnected)),
);

async function* changes(scope: UserScope, disconnected: AbortSignal | undefined): ChangeStream {
  const access = topics.access(scope.user.id);
  const alarm = new Alarm(scope.platform, [topics.projects, access], disconnected);
  const followed = new Map<string, string>();
  let names = new Map<string, string>();
  try {
    for (let checkedAt = 0, rung = [topics.projects]; !alarm.ended; rung = await alarm.next(RECHECK_MS)) {
      if (rung.includes(access) || rung.includes(topics.projects) || Date.now() - checkedAt >= RECHECK_MS) {
        const { role } = await scope.recheck();
        const { items } = await listProjects(scope, {});
        const reached = items.map(({ id }) => id);
        // A client that may still listen reconnects, with what it may see now.
        if (role !== scope.role || [...followed.values()].some((id) => !reached.includes(id))) return;
        checkedAt = Date.now();
        yield undefined;
        for (const { id, name } of items) if ((names.get(id) ?? name) !== name) yield { renamed: id };
        names = new Map(items.map(({ id, name }) => [id, name]));
        // Whatever happened in a project before it was followed counts as a change.
        for (const id of reached.filter((id) => !followed.has(topics.project(id)))) {
          followed.set(topics.project(id), id);
          alarm.add([topics.project(id)]);
          yield { project_id: id };
        }
      }
      for (const project_id of rung.flatMap((topic) => followed.get(topic) ?? [])) yield { project_id };
      await sleep(SPACING_MS);
    }
  } finally {
    alarm.dispose();
  }
}
