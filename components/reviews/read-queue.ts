import { get } from "@/components/data/api.ts";
import { projectApi, withQuery } from "@/components/data/paths.ts";
import type { Page } from "@/lib/platform/fields.ts";
import type { Receipt } from "@/lib/receipts/receipt.ts";

export const QUEUE_PAGE_SIZE = 50;

export type QueuePage = Page<Receipt> & { total: number };

/** The queue's first pages, as one. */
export async function readQueue(projectId: string, pages: number, signal: AbortSignal): Promise<QueuePage> {
  const read = (cursor?: string): Promise<QueuePage> =>
    get(withQuery(projectApi(projectId, "reviews"), { limit: `${QUEUE_PAGE_SIZE}`, cursor }), signal);
  let queue = await read();
  for (let count = 1; count < pages && queue.next_cursor; count++) {
    const next = await read(queue.next_cursor);
    queue = { ...next, items: [...queue.items, ...next.items] };
  }
  return queue;
}

export function find(receipts: Receipt[], id: string | undefined): Receipt | undefined {
  return receipts.find(({ action_id }) => action_id === id);
}

/** The selected request keeps its place in the list, whether or not it still waits. */
export function withSelected(
  items: Receipt[],
  selected: Receipt | undefined,
  before: Receipt[] = [],
): Receipt[] {
  if (!selected || find(items, selected.action_id)) return items;
  // Requests of one batch share their time, so only an earlier list can tell their order.
  const ahead = before.slice(0, before.findIndex(({ action_id }) => action_id === selected.action_id) + 1);
  const isAhead = (item: Receipt): boolean =>
    item.created_at < selected.created_at ||
    (item.created_at === selected.created_at && find(ahead, item.action_id) !== undefined);
  return items.toSpliced(items.findLastIndex(isAhead) + 1, 0, selected);
}
