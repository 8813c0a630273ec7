import type { Platform } from "@/lib/platform/platform.ts";
import { current } from "@/sdk/src/core/action/clock.ts";
import { commit } from "./commit.ts";

const MOST_AT_ONCE = 1_000;

const DUE = `
  SELECT project_id, json_agg(id)::text AS ids FROM (
    SELECT project_id, id FROM actions WHERE deadline <= (extract(epoch FROM now()) * 1000)::float8
    ORDER BY deadline LIMIT ${MOST_AT_ONCE}
  ) due GROUP BY project_id`;

/** Expires reviews and lapses leases that nobody has touched. Any number of instances may run it at once. */
export async function passDeadlines(platform: Platform): Promise<void> {
  for (const due of await platform.db.sql<{ project_id: string; ids: string }>(DUE)) {
    const ids = JSON.parse(due.ids) as string[];
    await commit(platform, due.project_id, {
      needs: { ids },
      run: ({ book }) => ids.forEach((id) => current(book, id)),
    });
  }
}
