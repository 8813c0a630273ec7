"use client";
import { useState, type ReactNode } from "react";
import { get } from "@/components/data/api.ts";
import { projectApi, projectPath, withQuery } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { useReloading } from "@/components/live/use-reloading.ts";
import { EmptyCard } from "@/components/ui/empty-state.tsx";
import { INPUT } from "@/components/ui/field.tsx";
import { ItemList } from "@/components/ui/item-list.tsx";
import { Section } from "@/components/ui/page.tsx";
import { Pager } from "@/components/ui/pager.tsx";
import { DELIVERY_STATUSES } from "@/lib/notifications/topics.ts";
import type { ChannelView, DeliveryView } from "@/lib/notifications/views.ts";
import type { Page } from "@/lib/platform/fields.ts";
import { DeliveryItem, STATUSES } from "./delivery-item.tsx";

/** Retries and answers come with no change to an action, so no signal tells of them. */
const POLL_MS = 2_000;

export interface DeliveryLogProps {
  projectId: string;
  channels: ChannelView[];
  query: { channel_id?: string; status?: string; cursor?: string; limit: number };
  first: Page<DeliveryView>;
}

export function DeliveryLog({
  projectId,
  channels,
  query: { limit, ...query },
  first,
}: DeliveryLogProps): ReactNode {
  const { goTo } = useWorkspace();
  // What was read since stands only until the server gives a new first page, as for another filter.
  const [read, setRead] = useState({ after: first, page: first });
  const { items, next_cursor } = read.after === first ? read.page : first;
  const reload = useReloading(
    projectId,
    async (signal) => {
      const path = withQuery(projectApi(projectId, "deliveries"), { ...query, limit: String(limit) });
      setRead({ after: first, page: await get(path, signal) });
    },
    { everyMs: POLL_MS },
  );

  const pathWith = (changes: typeof query): string =>
    withQuery(projectPath(projectId, "notifications"), { ...query, cursor: undefined, ...changes });
  const filter = (
    name: "channel_id" | "status",
    label: string,
    options: [value: string, text: string][],
  ): ReactNode => (
    <select
      aria-label={label}
      className={`${INPUT} min-w-0 md:w-44`}
      value={query[name] ?? ""}
      onChange={({ target }) => goTo(pathWith({ [name]: target.value }), { replace: true })}
    >
      <option value="">Any {label.toLowerCase()}</option>
      {options.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
  const names = new Map(channels.map(({ id, name }) => [id, name]));
  const isFiltered = Object.values(query).some(Boolean);
  return (
    <Section title="Deliveries" hint="The last two weeks. What fails is tried again for about a day.">
      {(items.length > 0 || isFiltered) && (
        <div className="flex gap-2">
          {filter("channel_id", "Channel", [...names])}
          {filter(
            "status",
            "Status",
            DELIVERY_STATUSES.map((status) => [status, STATUSES[status].label]),
          )}
        </div>
      )}
      {items.length > 0 ? (
        <ItemList>
          {items.map((delivery) => (
            <DeliveryItem
              key={delivery.id}
              projectId={projectId}
              delivery={delivery}
              channelName={names.get(delivery.channel_id) ?? ""}
              onRetried={reload}
            />
          ))}
        </ItemList>
      ) : (
        <EmptyCard>
          {isFiltered
            ? "None match. Try another channel or status."
            : "Nothing has been sent yet. Send a test on a channel to see it here."}
        </EmptyCard>
      )}
      <Pager cursor={query.cursor} next={next_cursor} pathFrom={(cursor) => pathWith({ cursor })} />
    </Section>
  );
}
