import type { ReactNode } from "react";
import { withQuery } from "@/components/data/paths.ts";
import { buttonClass } from "@/components/ui/button.tsx";
import { Link } from "@/components/ui/link.tsx";
import { ErrorNotice } from "@/components/ui/notice.tsx";
import { Section } from "@/components/ui/page.tsx";
import { Time } from "@/components/ui/time.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { Page } from "@/lib/platform/fields.ts";
import type { ActivityView } from "@/lib/teams/activity.ts";
import { activityWords } from "./activity-words.ts";

interface ActivityProps extends Page<ActivityView> {
  q: string;
  /** What is wrong with the search. */
  problem?: string;
}

export function Activity({ items, next_cursor, q, problem }: ActivityProps): ReactNode {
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
          className="h-9 w-full rounded-md border border-edge px-2.5 text-base text-ellipsis placeholder:text-muted md:h-8 md:text-sm"
        />
      </form>
      <ErrorNotice message={problem} />
      {items.length === 0 && !problem && <p className="text-muted">No event matches. Try fewer words.</p>}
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
      {next_cursor && (
        <Link href={withQuery("/team/activity", { q, cursor: next_cursor })} className={buttonClass()}>
          Older
        </Link>
      )}
    </Section>
  );
}
