"use client";
import clsx from "clsx";
import { useLayoutEffect, useMemo, useRef, type ReactNode } from "react";
import { headlineOf } from "@/components/actions/headline.tsx";
import type { Picks } from "@/components/reviews/decisions/use-picks.ts";
import type { Queue } from "@/components/reviews/use-queue.ts";
import { Loading } from "@/components/ui/loading.tsx";
import { ArrivalsButton } from "./arrivals-button.tsx";
import { RowSummary, RunLine } from "./queue-row.tsx";
import { isSameRun } from "./rows.ts";
import { useWindow } from "./use-window.ts";

const ROW_REM = 3.75;
/** Drawn beyond each edge, for a quick scroll and for the Tab key. */
const SPARE_ROWS = 10;

/** `picks` is undefined for someone who can't decide. */
export function QueueList({ queue, picks }: { queue: Queue; picks: Picks | undefined }): ReactNode {
  const { rows, selectedId, review, look } = queue;
  const scroller = useRef<HTMLDivElement>(null);
  const list = useRef<HTMLUListElement>(null);
  const ids = useMemo(() => rows.map(({ action_id }) => action_id), [rows]);
  const { first, last } = useWindow({ scroller, list }, ids, selectedId);
  useLayoutEffect(() => look(ids.slice(first, last + 1)), [look, ids, first, last]);
  const from = Math.max(0, first - SPARE_ROWS);

  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <div
        ref={scroller}
        onPointerEnter={({ pointerType }) => queue.holdStill(pointerType === "mouse")}
        onPointerLeave={() => queue.holdStill(false)}
        className="min-h-0 flex-1 overflow-y-auto px-2 [overflow-anchor:none]"
      >
        <ul
          ref={list}
          aria-label="Requests"
          className="relative"
          style={{ height: `${rows.length * ROW_REM}rem` }}
        >
          {rows.slice(from, last + SPARE_ROWS + 1).map((row, offset) => {
            const [id, place] = [row.action_id, from + offset];
            const isSelected = id === selectedId;
            const shown = isSelected && review && review.version > row.version ? review : row;
            const gone = !isSelected && !queue.waits(id);
            const [up, down] = [isSameRun(row, rows[place - 1]), isSameRun(row, rows[place + 1])];
            return (
              <li
                key={id}
                aria-posinset={place + 1}
                aria-setsize={Math.max(queue.total, rows.length)}
                className="absolute inset-x-0 pt-0.5"
                style={{ top: `${place * ROW_REM}rem`, height: `${ROW_REM}rem` }}
              >
                <RunLine up={up} down={down} />
                <a
                  href={queue.pathOf(id)}
                  aria-current={isSelected || undefined}
                  onClick={(event) => {
                    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
                    event.preventDefault();
                    queue.open(id);
                  }}
                  className={clsx(
                    "grid h-full grid-cols-[minmax(0,1fr)_auto] content-center gap-x-3 rounded-lg px-3 -outline-offset-2 hover:bg-hover lg:aria-[current]:bg-accent-soft",
                    picks && "ml-8 pl-2",
                  )}
                >
                  <RowSummary receipt={shown} gone={gone} inRun={up || down} />
                </a>
                {picks && shown.status === "pending" && !gone && (
                  <label className="absolute inset-y-0 left-0 grid w-8 cursor-pointer place-items-center">
                    <input
                      type="checkbox"
                      aria-label={`Select ${headlineOf(row)}`}
                      checked={picks.ids.includes(id)}
                      onChange={() => picks.toggle(id)}
                      className="size-3.5 cursor-pointer accent-solid"
                    />
                  </label>
                )}
              </li>
            );
          })}
        </ul>
        {queue.hasMore && <Loading>Loading more</Loading>}
      </div>
      <ArrivalsButton queue={queue} top={first} />
    </div>
  );
}
