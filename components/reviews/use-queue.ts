import { usePathname } from "next/navigation";
import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { get } from "@/components/data/api.ts";
import { unpack, type Packed } from "@/components/data/packed.ts";
import { projectApi, projectPath } from "@/components/data/paths.ts";
import { useReloading } from "@/components/live/use-reloading.ts";
import type { Receipt } from "@/lib/receipts/receipt.ts";
import { find, readQueue, withSelected, type QueuePage } from "./read-queue.ts";

export interface QueueStart {
  page: QueuePage;
  /** The request that the address names. */
  linked?: Receipt;
}

export interface Queue {
  rows: Receipt[];
  selected: Receipt | undefined;
  /** Whether the address names a request. A narrow screen then shows it in place of the list. */
  opened: boolean;
  /** How many more wait than are listed. */
  unlisted: number;
  loadingMore: boolean;
  loadMore: () => void;
  open: (receipt: Receipt) => void;
  close: () => void;
  move: (by: 1 | -1) => void;
  /** Takes in the reviewer's own answer, and goes on to the next request. */
  answered: (receipt: Receipt) => void;
}

function idIn(pathname: string): string | undefined {
  return pathname.split("/reviews/")[1];
}

/** The live queue. Only the reviewer moves the selection: what arrives or leaves never does. */
export function useQueue(projectId: string, start: Packed<QueueStart>): Queue {
  const linkedId = idIn(usePathname());
  const [{ page, pages, selectedId, held, rowsBefore }, setState] = useState(() => {
    const { page, linked } = unpack(start);
    const selectedId = linkedId ?? page.items[0]?.action_id;
    const held = find(withSelected(page.items, linked), selectedId);
    return { page, pages: 1, selectedId, held, rowsBefore: page.items };
  });
  const [wantedPages, setWantedPages] = useState(1);
  const selected = held?.action_id === selectedId ? held : undefined;
  const rows = withSelected(page.items, selected, rowsBefore);

  // An answer or a read ends after later renders, and must see what they did.
  const latest = useRef({ rows, selectedId, wantedPages });
  useLayoutEffect(() => {
    latest.current = { rows, selectedId, wantedPages };
  });

  const reload = useReloading(projectId, async (signal) => {
    const pages = latest.current.wantedPages;
    const page = await readQueue(projectId, pages, signal);
    const { selectedId: id, rows: rowsBefore } = latest.current;
    const left =
      id && !find(page.items, id) ? [await get<Receipt>(projectApi(projectId, "reviews", id), signal)] : [];
    setState(({ selectedId = page.items[0]?.action_id, held }) => {
      const fresh = find([...page.items, ...left], selectedId);
      const isNews = fresh && (fresh.action_id !== held?.action_id || fresh.version > held.version);
      return { page, pages, selectedId, held: isNews ? fresh : held, rowsBefore };
    });
  });

  const select = (receipt: Receipt | undefined, how: "pushState" | "replaceState"): void => {
    setState((state) => ({ ...state, selectedId: receipt?.action_id, held: receipt }));
    history[how](null, "", projectPath(projectId, "reviews", ...(receipt ? [receipt.action_id] : [])));
  };

  const followHistory = useEffectEvent(() => {
    const id = idIn(location.pathname);
    if (!id) return;
    setState((state) => ({ ...state, selectedId: id, held: find(rows, id) }));
    reload();
  });
  useEffect(() => {
    const listener = (): void => followHistory();
    addEventListener("popstate", listener);
    return () => removeEventListener("popstate", listener);
  }, []);

  const loadMore = (): void => {
    setWantedPages(pages + 1);
    latest.current.wantedPages = pages + 1;
    reload();
  };

  return {
    rows,
    selected,
    opened: linkedId !== undefined,
    unlisted: page.next_cursor ? page.total - page.items.length : 0,
    loadingMore: wantedPages > pages,
    loadMore,
    open: (receipt) => select(receipt, linkedId ? "replaceState" : "pushState"),
    close: () => history.pushState(null, "", projectPath(projectId, "reviews")),
    move: (by) => {
      const place = rows.findIndex(({ action_id }) => action_id === selectedId) + by;
      if (rows[place]) select(rows[place], "replaceState");
      if (place >= rows.length - 1 && page.next_cursor) loadMore();
    },
    answered: (receipt) => {
      const { rows, selectedId } = latest.current;
      const isOther = ({ action_id }: Receipt): boolean => action_id !== receipt.action_id;
      const waitsOn = receipt.status === "pending";
      if (!waitsOn) {
        setState((state) => ({ ...state, page: { ...state.page, items: state.page.items.filter(isOther) } }));
      }
      // Unless the reviewer has moved on meanwhile.
      if (
        selectedId === receipt.action_id &&
        location.pathname.startsWith(projectPath(projectId, "reviews"))
      ) {
        const place = rows.findIndex((row) => !isOther(row));
        select(waitsOn ? receipt : (rows[place + 1] ?? rows[place - 1]), "replaceState");
      }
      reload();
    },
  };
}
