import type { ReactNode } from "react";
import { withQuery } from "@/components/data/paths.ts";
import { EmptyCard } from "@/components/ui/empty-state.tsx";
import { INPUT } from "@/components/ui/field.tsx";
import { ErrorNotice } from "@/components/ui/notice.tsx";
import { Section } from "@/components/ui/page.tsx";
import { Pager } from "@/components/ui/pager.tsx";
import { Time } from "@/components/ui/time.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { Page } from "@/lib/platform/fields.ts";
import type { ActivityView } from "@/lib/teams/activity.ts";
import { activityWords } from "./activity-words.ts";

interface ActivityProps extends Page<ActivityView> {
  q: string;
  cursor: string | undefined;
  /** What is wrong with the search. */
  problem?: string;
}

export function Activity({ items, next_cursor, q, cursor, problem }: ActivityProps): ReactNode {
  return (
    <Section
      title="Activity"
      hint="Every administrative change, newest first. What agents did is under Receipts."
    >
      <form role="search">
        <input
          key={q}
          name="q"
          type="search"
          aria-label="Search activity"
          placeholder="Search, or filter: type:key_revoked actor:ana project:shop after:7d"
          defaultValue={q}
          autoComplete="off"
          className={`${INPUT} text-ellipsis`}
        />
      </form>
      <ErrorNotice message={problem} />
      {items.length === 0 && !problem && <EmptyCard>No event matches. Try fewer words.</EmptyCard>}
      <ol className="card divide-y empty:hidden">
        {items.map((event) => (
          <li key={event.id} className="flex gap-x-4 px-4 py-2.5 max-sm:flex-col">
            <p className="min-w-0 flex-1 wrap-anywhere">
              <span className="font-medium">{event.actor?.name ?? "Someone"}</span>{" "}
              <VisibleText text={activityWords(event)} />
              {event.project && !event.type.startsWith("project_") && (
                <span className="text-muted">
                  {" in "}
                  <VisibleText text={event.project.name} />
                </span>
              )}
            </p>
            <span className="text-muted">
              <Time at={event.at} />
            </span>
          </li>
        ))}
      </ol>
      <Pager
        cursor={cursor}
        next={next_cursor}
        pathFrom={(from) => withQuery("/team/activity", { q, cursor: from })}
      />
    </Section>
  );
}
