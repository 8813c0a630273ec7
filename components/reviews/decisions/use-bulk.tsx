"use client";
import { useState, type ReactNode } from "react";
import { BulkDialog } from "./bulk-dialog.tsx";
import type { Verdict } from "./use-answer.ts";
import type { Picks } from "./use-picks.ts";
import type { Queue } from "@/components/reviews/use-queue.ts";
import { useShortcuts } from "@/components/ui/use-shortcuts.ts";

interface Bulk {
  decision: Verdict;
  ids: string[];
}

export interface BulkControls {
  start: (decision: Verdict) => void;
  selectAll: () => void;
  dialog: ReactNode;
}

/** Its keys and its dialog, which must outlive the list: the report is read after the last request has gone. */
export function useBulk(
  queue: Queue,
  picks: Picks | undefined,
  onIgnored: (why: string) => void,
): BulkControls {
  const [bulk, setBulk] = useState<Bulk>();
  const pending = (): string[] =>
    queue.rows.flatMap(({ action_id, status }) =>
      status === "pending" && queue.waits(action_id) ? action_id : [],
    );
  const selectAll = (): void => picks?.set(pending());
  const start = (decision: Verdict): void =>
    picks?.ids.length ? setBulk({ decision, ids: picks.ids }) : onIgnored("Select requests first, with X.");
  useShortcuts(
    picks
      ? {
          x: () => queue.selectedId && pending().includes(queue.selectedId) && picks.toggle(queue.selectedId),
          "shift+x": selectAll,
          "shift+a": () => start("approve"),
          "shift+r": () => start("reject"),
          escape: () => picks.set([]),
        }
      : {},
  );
  const onDecided = (ids: string[]): void => {
    picks?.set([]);
    queue.decided(ids);
  };
  return {
    start,
    selectAll,
    dialog: bulk && <BulkDialog {...bulk} onClose={() => setBulk(undefined)} onDecided={onDecided} />,
  };
}
