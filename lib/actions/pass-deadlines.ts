import { isolated } from "@/lib/platform/isolated.ts";
import { perConsole, type Platform } from "@/lib/platform/platform.ts";
import { current } from "@/sdk/src/core/action/clock.ts";
import { commit } from "./commit.ts";

const RETRY_MS = 5_000;

const DUE = `SELECT project_id, json_agg(id)::text AS ids FROM (
    SELECT project_id, id FROM actions
    WHERE deadline <= (extract(epoch FROM now()) * 1000)::float8 AND project_id <> ALL (string_to_array($1, ' '))
    ORDER BY deadline LIMIT 500
  ) due GROUP BY project_id`;

/** When each failing project is tried again. Until then it is left out, or its actions would fill every page. */
const retries = perConsole("deadline retries", () => new Map<string, number>());

/** Escalates and expires reviews, and lapses leases. Any number of instances may run it at once. */
export async function passDeadlines(platform: Platform): Promise<void> {
  const failing = retries(platform);
  for (const [projectId, at] of failing) if (at <= performance.now()) failing.delete(projectId);
  const due = await platform.db.sql<{ project_id: string; ids: string }>(DUE, [
    [...failing.keys()].join(" "),
  ]);
  await Promise.all(
    due.map(async ({ project_id, ids }) => {
      const pass = (id: string): Promise<void> =>
        commit(platform, project_id, { needs: { ids: [id] }, run: ({ book }) => void current(book, id) });
      const passed = await isolated(platform, "Passing deadlines", project_id, () =>
        Promise.all((JSON.parse(ids) as string[]).map(pass)),
      );
      if (!passed) failing.set(project_id, performance.now() + RETRY_MS);
    }),
  );
}
