import type { ReactNode } from "react";
import { withQuery } from "@/components/data/paths.ts";
import { buttonClass } from "@/components/ui/button.tsx";
import { Link } from "@/components/ui/link.tsx";
import { Section } from "@/components/ui/page.tsx";
import { Time } from "@/components/ui/time.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { Page } from "@/lib/platform/fields.ts";
import type { ActivityView } from "@/lib/teams/activity.ts";
import { activityWords } from "./activity-words.ts";

export function Activity({ items, next_cursor }: Page<ActivityView>): ReactNode {
  return (
    <Section
      title="Activity"
      hint="Every administrative change, newest first. What agents did is under Receipts."
    >
      <ol className="card divide-y">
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
        <Link href={withQuery("/team/activity", { cursor: next_cursor })} className={buttonClass()}>
          Older
        </Link>
      )}
    </Section>
  );
}
