import { z } from "zod";
import { operation, type UserScope } from "@/lib/access/scope.ts";
import type { Change } from "@/lib/ledger/record-change.ts";
import { personSchema } from "@/lib/ledger/schemas.ts";
import { cursorLike, cutPage, instant, pageQuery, shownFields, type Page } from "@/lib/platform/fields.ts";
import { activityMatcher } from "@/lib/search/match-activity.ts";
import { queryInput, startClock } from "@/lib/search/search.ts";

export const activityQuery = pageQuery.extend({
  ...queryInput.shape,
  cursor: cursorLike(/^\d{1,13}\.[\w-]{1,100}\.\d{1,15}$/),
});

export const activitySchema = z
  .object({
    id: z.string(),
    type: z.string(),
    at: instant,
    actor: personSchema.nullable(),
    project: z
      .object({ id: z.string(), name: z.string() })
      .nullable()
      .describe("Null in the organisation's own ledger."),
    data: shownFields,
  })
  .meta({ id: "Activity" });
export type ActivityView = z.infer<typeof activitySchema>;

const SEARCHED_AT_ONCE = 500;
const NEWEST = `${"9".repeat(13)}.x.0`;

// No index serves the test of the organisation, which leaves the planner only those that skip actions' events.
export const ACTIVITY_PAGE = `
  SELECT (extract(epoch FROM e.recorded_at) * 1000)::float8 AS at, e.project_id AS ledger, e.seq::float8 AS seq,
    e.type, e.content, p.name AS project
  FROM ledger_events e LEFT JOIN projects p ON p.id = e.project_id
  WHERE e.action_id IS NULL AND coalesce(p.organisation_id, e.project_id) = $1
    AND (e.recorded_at, e.project_id, e.seq) < ($2::text::timestamptz, $3::text, $4::text::bigint)
  ORDER BY e.recorded_at DESC, e.project_id DESC, e.seq DESC LIMIT $5::text::int`;

interface Row {
  at: number;
  ledger: string;
  seq: number;
  type: string;
  /** Null once it has been erased. */
  content: string | null;
  project: string | null;
}

function viewOf({ at, ledger, seq, type, content, project }: Row): ActivityView {
  const { actor = null, data = {} } = JSON.parse(content ?? "{}") as Partial<Change>;
  return {
    id: `${at}.${ledger}.${seq}`,
    type,
    at: new Date(at).toISOString(),
    actor,
    project: project === null ? null : { id: ledger, name: project },
    data,
  };
}

/** The administrative events of the organisation and of its projects, newest first. They are few, so a search reads them. */
export const listActivity = operation(
  "activity:read",
  async (
    { platform, organisationId }: UserScope,
    { cursor = NEWEST, limit, q, tz }: z.infer<typeof activityQuery>,
  ): Promise<Page<ActivityView>> => {
    const matches = activityMatcher(q, tz);
    const checkTime = startClock();
    const count = q ? SEARCHED_AT_ONCE : limit + 1;
    const found: ActivityView[] = [];
    for (let from: string | undefined = cursor; from && found.length <= limit; checkTime()) {
      const [at, ...position] = from.split(".");
      const rows: Row[] = await platform.db.sql<Row>(ACTIVITY_PAGE, [
        organisationId,
        new Date(Number(at)).toISOString(),
        ...position,
        String(count),
      ]);
      const events = rows.map(viewOf);
      found.push(...events.filter(matches));
      from = events[count - 1]?.id;
      await new Promise(setImmediate);
    }
    return cutPage(found, limit, ({ id }) => id);
  },
);
