import { usePathname } from "next/navigation";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { queuePath } from "@/components/data/paths.ts";
import type { Receipt } from "@/lib/receipts/receipt.ts";
import type { ReviewDetail } from "@/lib/reviews/get-review.ts";
import type { QueuePage } from "./list/listing.ts";
import type { QueueView } from "./list/queue-view.ts";
import { keepInPlace, withRunsReversed } from "./list/rows.ts";
import { useListing, type LiveListing } from "./list/use-listing.ts";
import { useReview, type LiveReview } from "./use-review.ts";

export interface QueueStart {
  view: QueueView;
  page: QueuePage;
  /** The request that the address names, or else the first. */
  review?: ReviewDetail;
  /** Whether any agent has asked yet. */
  isConnected: boolean;
}

export interface Queue extends LiveReview, Pick<LiveListing, "arrivals" | "look"> {
  rows: Receipt[];
  total: number;
  hasMore: boolean;
  isNewestFirst: boolean;
  selectedId: string | undefined;
  /** Whether a decision brought the selection here, and not the reviewer. */
  movedByItself: boolean;
  /** Whether the address names a request. A narrow screen then shows it in place of the list. */
  opened: boolean;
  waits: (id: string) => boolean;
  pathOf: (id: string) => string;
  open: (id: string) => void;
  close: () => void;
  move: (by: 1 | -1) => void;
  showNewest: () => void;
  /** While it holds, requests that others decide keep their rows. */
  holdStill: (holds: boolean) => void;
  /** Takes out what this reviewer has decided, and goes on to the next request. */
  decided: (ids: string[]) => void;
  /** Goes on from a request that has this reviewer's approval and waits for someone else's. */
  passOn: (id: string) => void;
}

function idIn(pathname: string): string | undefined {
  return pathname.split("/reviews/")[1];
}

/** The live queue. Only the reviewer moves the selection: what arrives or leaves never does. */
export function useQueue(projectId: string, start: QueueStart, changeView: (view: QueueView) => void): Queue {
  const { view } = start;
  const isNewestFirst = view.order === "newest";
  const linkedId = idIn(usePathname());
  const { listing, arrivals, look, remove } = useListing(projectId, view, start.page);
  const [selection, setSelection] = useState({ id: linkedId ?? start.review?.action_id, byItself: false });
  const [isHeld, holdStill] = useState(false);
  const selectedId = selection.id;

  const listed = useMemo(() => {
    const rows = listing.entries.map(({ row }) => row);
    return isNewestFirst ? withRunsReversed(rows) : rows;
  }, [listing, isNewestFirst]);
  const listedById = useMemo(() => new Map(listed.map((row) => [row.action_id, row])), [listed]);
  if (!selectedId && listed[0]) setSelection({ ...selection, id: listed[0].action_id });

  // The selected request keeps its row whether or not it still waits, and so does one that a link led to.
  const [shown, setShown] = useState(() => {
    const isUnlisted = start.review && !listedById.has(start.review.action_id);
    return {
      listed,
      selectedId,
      isHeld,
      rows: start.review && isUnlisted ? [start.review, ...listed] : listed,
    };
  });
  if (shown.listed !== listed || shown.selectedId !== selectedId || shown.isHeld !== isHeld) {
    const rows = keepInPlace(listed, shown.rows, (id) => isHeld || id === selectedId);
    setShown({ listed, selectedId, isHeld, rows });
  }
  const { rows } = shown;
  const place = rows.findIndex(({ action_id }) => action_id === selectedId);

  const listedVersion =
    selectedId && listing.fresh.has(selectedId) ? listedById.get(selectedId)?.version : undefined;
  const live = useReview(
    projectId,
    { id: selectedId, listedVersion, nextId: rows[place + 1]?.action_id },
    start.review,
  );

  const pathOf = (id?: string): string => queuePath(projectId, view, id);
  const open = (id: string): void => {
    setSelection({ id, byItself: false });
    history[linkedId ? "replaceState" : "pushState"](null, "", pathOf(id));
  };
  useEffect(() => {
    const followHistory = (): void => {
      const id = idIn(location.pathname);
      if (id) setSelection({ id, byItself: false });
    };
    addEventListener("popstate", followHistory);
    return () => removeEventListener("popstate", followHistory);
  }, []);

  // An answer ends after later renders, and must see what they did.
  const latest = useRef<{ waiting: string[]; selectedId: string | undefined }>(undefined);
  useLayoutEffect(() => {
    const waiting = rows
      .map(({ action_id }) => action_id)
      .filter((id) => id === selectedId || listedById.has(id));
    latest.current = { waiting, selectedId };
    return () => (latest.current = undefined);
  }, [rows, selectedId, listedById]);
  const goOnTo = (id: string | undefined): void => {
    setSelection({ id, byItself: true });
    if (idIn(location.pathname)) history.replaceState(null, "", pathOf(id));
  };
  const passOn = (id: string): void => {
    const { waiting = [], selectedId } = latest.current ?? {};
    const next = waiting[waiting.indexOf(id) + 1];
    if (id === selectedId && next) goOnTo(next);
    else live.reread();
  };
  const decided = (ids: string[]): void => {
    if (!latest.current) return;
    const { waiting, selectedId } = latest.current;
    const remains = (id: string): boolean => !ids.includes(id);
    remove(ids);
    setShown((now) => ({ ...now, rows: now.rows.filter(({ action_id }) => remains(action_id)) }));
    // The reviewer may have moved on meanwhile.
    if (!selectedId || remains(selectedId)) return;
    goOnTo(waiting.slice(waiting.indexOf(selectedId) + 1).find(remains) ?? waiting.findLast(remains));
  };

  return {
    ...live,
    rows,
    total: listing.total,
    hasMore: listing.hasMore,
    isNewestFirst,
    arrivals,
    selectedId,
    movedByItself: selection.byItself,
    opened: linkedId !== undefined,
    waits: (id) => listedById.has(id),
    look,
    pathOf,
    open,
    close: () => history.pushState(null, "", pathOf()),
    move: (by) => {
      const row = rows[place + by];
      if (row) open(row.action_id);
    },
    showNewest: () => {
      const isLoaded = isNewestFirst || listed.length >= listing.total;
      const newest = listing.entries.at(isNewestFirst ? 0 : -1);
      if (isLoaded && newest) open(newest.row.action_id);
      else changeView({ ...view, order: "newest" });
    },
    holdStill,
    decided,
    passOn,
  };
}
