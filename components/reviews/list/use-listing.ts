import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { get } from "@/components/data/api.ts";
import { projectApi, withQuery } from "@/components/data/paths.ts";
import { useReloading } from "@/components/live/use-reloading.ts";
import {
  firstListing,
  needsReading,
  QUEUE_PAGE_SIZE,
  reread,
  without,
  type Listing,
  type QueuePage,
} from "./listing.ts";
import type { QueueView } from "./queue-view.ts";

export interface LiveListing {
  listing: Listing;
  /** How many have come since the queue's newest end was last in view. */
  arrivals: number;
  /** Takes the ids of the rows on screen. */
  look: (inView: string[]) => void;
  /** Takes out what this reviewer has just decided. */
  remove: (ids: string[]) => void;
}

export function useListing(projectId: string, view: QueueView, start: QueuePage): LiveListing {
  const [listing, setListing] = useState(() => firstListing(start));
  const [inView, look] = useState<string[]>([]);
  const [leastTotal, setLeastTotal] = useState(start.total);

  // A read may start before the render that follows a removal.
  const latest = useRef(listing);
  useLayoutEffect(() => {
    latest.current = listing;
  }, [listing]);
  const reload = useReloading(projectId, async (signal) => {
    const query = { ...view, brief: "true", limit: `${QUEUE_PAGE_SIZE}` };
    const next = await reread(latest.current, inView, (cursor) =>
      get(withQuery(projectApi(projectId, "reviews"), { ...query, cursor }), signal),
    );
    signal.throwIfAborted();
    const fall = Math.max(0, latest.current.total - next.total);
    setLeastTotal((least) => least - fall);
    setListing(next);
  });

  const isBehind = needsReading(listing, inView);
  const catchUp = useEffectEvent(reload);
  useEffect(() => {
    if (isBehind) catchUp();
  }, [isBehind, listing]);

  const { entries, hasMore, fresh, total } = listing;
  const newest = (view.order === "newest" ? entries[0] : hasMore ? undefined : entries.at(-1))?.row.action_id;
  const seesNewest = newest !== undefined && fresh.has(newest) && inView.includes(newest);
  if (seesNewest && leastTotal !== total) setLeastTotal(total);

  return {
    listing,
    arrivals: Math.max(0, total - leastTotal),
    look,
    remove: (ids) => {
      const next = without(latest.current, ids);
      const fall = latest.current.total - next.total;
      setLeastTotal((least) => least - fall);
      setListing((latest.current = next));
      reload();
    },
  };
}
