import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { get } from "@/components/data/api.ts";
import { projectApi, withQuery } from "@/components/data/paths.ts";
import { useReloading } from "@/components/live/use-reloading.ts";
import { afterLooking, afterReading, NO_ARRIVALS, type Arrivals } from "./arrivals.ts";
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
  arrivals: Arrivals;
  /** Takes the ids of the rows on screen. */
  look: (inView: string[]) => void;
  /** Takes out what this reviewer has just decided. */
  remove: (ids: string[]) => void;
}

export function useListing(projectId: string, view: QueueView, start: QueuePage): LiveListing {
  const [listing, setListing] = useState(() => firstListing(start));
  const [inView, look] = useState<string[]>([]);
  const [arrivals, setArrivals] = useState(NO_ARRIVALS);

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
    const before = latest.current;
    setArrivals((now) => afterReading(now, before, next));
    setListing(next);
  });

  const isBehind = needsReading(listing, inView);
  const catchUp = useEffectEvent(reload);
  useEffect(() => {
    if (isBehind) catchUp();
  }, [isBehind, listing]);

  const { entries, hasMore, fresh } = listing;
  const newest = (view.order === "newest" ? entries[0] : hasMore ? undefined : entries.at(-1))?.row.action_id;
  const seesNewest = newest !== undefined && fresh.has(newest) && inView.includes(newest);
  const unseen = afterLooking(arrivals, inView, seesNewest);
  if (unseen !== arrivals) setArrivals(unseen);

  return {
    listing,
    arrivals,
    look,
    remove: (ids) => {
      setListing((latest.current = without(latest.current, ids)));
      reload();
    },
  };
}
