import { idsOf, type Listing } from "./listing.ts";

/** The requests that have come and have not been in view yet. */
export interface Arrivals {
  /** Those among the loaded rows, in the listing's order. One that joins its run may stand anywhere. */
  ids: string[];
  /** How many only the total tells of. */
  unloaded: number;
}

export const NO_ARRIVALS: Arrivals = { ids: [], unloaded: 0 };

export function afterReading(arrivals: Arrivals, before: Listing, after: Listing): Arrivals {
  const known = idsOf(before.entries);
  const ids = [...idsOf(after.entries)];
  // Past the last known row lie those that simply hadn't been loaded yet.
  const end = before.hasMore ? ids.findLastIndex((id) => known.has(id)) + 1 : ids.length;
  const come = ids.slice(0, end).filter((id) => !known.has(id));
  const unseen = new Set([...arrivals.ids, ...come]);
  return {
    ids: ids.filter((id) => unseen.has(id)),
    unloaded: Math.max(0, arrivals.unloaded + Math.max(0, after.total - before.total) - come.length),
  };
}

/** The same object if the view has none of them. */
export function afterLooking(arrivals: Arrivals, inView: string[], seesNewestEnd: boolean): Arrivals {
  const ids = arrivals.ids.filter((id) => !inView.includes(id));
  const unloaded = seesNewestEnd ? 0 : arrivals.unloaded;
  return ids.length === arrivals.ids.length && unloaded === arrivals.unloaded ? arrivals : { ids, unloaded };
}
