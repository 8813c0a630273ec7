import type { Page } from "@/lib/platform/fields.ts";
import type { Receipt } from "@/lib/receipts/receipt.ts";

export const QUEUE_PAGE_SIZE = 50;
/** How many rows are kept loaded below the last one in view. */
const ROWS_AHEAD = 25;

export type QueuePage = Page<Receipt> & { total: number };

interface Entry {
  row: Receipt;
  /** The cursor of the page that it came in. */
  after: string | undefined;
}

/** As much of the queue as has been loaded. Only the part in view is kept up to date. */
export interface Listing {
  entries: Entry[];
  /** The ids that the latest read returned. */
  fresh: Set<string>;
  hasMore: boolean;
  total: number;
}

export function idsOf(entries: Entry[]): Set<string> {
  return new Set(entries.map(({ row }) => row.action_id));
}

export function firstListing({ items, next_cursor, total }: QueuePage): Listing {
  const entries = items.map((row) => ({ row, after: undefined }));
  return { entries, fresh: idsOf(entries), hasMore: next_cursor !== null, total };
}

function spanOf({ entries }: Listing, inView: string[]): { first: number; last: number } {
  const ids = new Set(inView);
  const isInView = ({ row }: Entry): boolean => ids.has(row.action_id);
  return {
    first: Math.max(0, entries.findIndex(isInView)),
    last: Math.max(0, entries.findLastIndex(isInView)),
  };
}

/** Whether the view has come to rows that may be out of date, or near the end of those loaded. */
export function needsReading(listing: Listing, inView: string[]): boolean {
  const { entries, fresh, hasMore } = listing;
  const { first, last } = spanOf(listing, inView);
  if (hasMore && last + ROWS_AHEAD >= entries.length) return true;
  return entries.slice(first, last + 1).some(({ row }) => !fresh.has(row.action_id));
}

/** Reads the pages in view again. Those above and below stay as they are, so the cost never grows. */
export async function reread(
  listing: Listing,
  inView: string[],
  readPage: (cursor: string | undefined) => Promise<QueuePage>,
): Promise<Listing> {
  const { entries } = listing;
  const { first, last } = spanOf(listing, inView);
  const pageStart = Math.max(
    0,
    entries.findIndex(({ after }) => after === entries[first]?.after),
  );
  const read: Entry[] = [];
  // Nothing lies above the first entry, so rows that have come before it are looked for too.
  let cursor = pageStart === 0 ? undefined : entries[pageStart]?.after;
  let page: QueuePage;
  do {
    page = await readPage(cursor);
    read.push(...page.items.map((row) => ({ row, after: cursor })));
    cursor = page.next_cursor ?? undefined;
  } while (cursor && pageStart + read.length <= last + ROWS_AHEAD);

  const fresh = idsOf(read);
  const reached = entries.findLastIndex(({ row }) => fresh.has(row.action_id));
  const above = entries.slice(0, pageStart).filter(({ row }) => !fresh.has(row.action_id));
  const below = (cursor && reached >= 0 ? entries.slice(reached + 1) : []).map((entry) =>
    entry.after === entries[reached]?.after ? { ...entry, after: cursor } : entry,
  );
  const hasMore = below.length > 0 ? listing.hasMore : cursor !== undefined;
  return { entries: [...above, ...read, ...below], fresh, hasMore, total: page.total };
}

export function without(listing: Listing, ids: string[]): Listing {
  const entries = listing.entries.filter(({ row }) => !ids.includes(row.action_id));
  return { ...listing, entries, total: listing.total - (listing.entries.length - entries.length) };
}
