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

/** The selected request keeps its place in the list, whether or not it still waits. */
export function withSelected(items: Receipt[], selected: Receipt | undefined): Receipt[] {
  if (!selected || items.some(({ action_id }) => action_id === selected.action_id)) return items;
  const later = items.findIndex(({ created_at }) => created_at >= selected.created_at);
  return items.toSpliced(later === -1 ? items.length : later, 0, selected);
}
