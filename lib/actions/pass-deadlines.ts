import type { Platform } from "@/lib/platform/platform.ts";
import { current } from "@/sdk/src/core/action/clock.ts";
import { commit } from "./commit.ts";

const DUE = `SELECT project_id, id FROM actions WHERE deadline <= (extract(epoch FROM now()) * 1000)::float8
  ORDER BY deadline LIMIT 500`;

/** Escalates and expires reviews, and lapses leases. Any number of instances may run it at once. */
export async function passDeadlines(platform: Platform): Promise<void> {
  const due = await platform.db.sql<{ project_id: string; id: string }>(DUE);
  await Promise.all(
    due.map(({ project_id, id }) =>
      commit(platform, project_id, { needs: { ids: [id] }, run: ({ book }) => void current(book, id) }),
    ),
  );
}
