"use client";
import { useEffect, useRef, type ReactNode } from "react";
import { Byline, Headline } from "@/components/actions/headline.tsx";
import { StatusBadge } from "@/components/actions/status.tsx";
import { projectPath } from "@/components/data/paths.ts";
import { Button } from "@/components/ui/button.tsx";
import { Kbd } from "@/components/ui/kbd.tsx";
import { Time } from "@/components/ui/time.tsx";
import type { Queue } from "./use-queue.ts";

export function QueueList({ projectId, queue }: { projectId: string; queue: Queue }): ReactNode {
  const { rows, selected, unlisted } = queue;
  const selectedId = selected?.action_id;
  const selectedRow = useRef<HTMLAnchorElement>(null);
  useEffect(() => {
    selectedRow.current?.scrollIntoView({ block: "nearest" });
  }, [selectedId]);

  return (
    <>
      <div className="min-h-0 flex-1 overflow-y-auto p-2">
        <ul aria-label="Requests" className="space-y-0.5">
          {rows.map((row) => {
            const isSelected = row.action_id === selectedId;
            const receipt = (isSelected && selected) || row;
            return (
              <li key={row.action_id}>
                <a
                  ref={isSelected ? selectedRow : undefined}
                  href={projectPath(projectId, "reviews", row.action_id)}
                  aria-current={isSelected || undefined}
                  onClick={(event) => {
                    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
                    event.preventDefault();
                    queue.open(receipt);
                  }}
                  className="grid scroll-my-2 grid-cols-[minmax(0,1fr)_auto] gap-x-3 gap-y-0.5 rounded-lg px-3 py-2.5 -outline-offset-2 hover:bg-hover lg:aria-[current]:bg-accent-soft"
                >
                  <span className="col-span-2 truncate font-medium">
                    <Headline receipt={receipt} />
                  </span>
                  <span className="truncate text-xs leading-5 text-muted">
                    <Byline receipt={receipt} />
                  </span>
                  <span className="flex text-xs leading-5 text-muted">
                    {receipt.status === "pending" ? (
                      <Time at={receipt.created_at} />
                    ) : (
                      <StatusBadge status={receipt.status} />
                    )}
                  </span>
                </a>
              </li>
            );
          })}
        </ul>
        {unlisted > 0 && (
          <Button look="quiet" className="mt-1 w-full" busy={queue.loadingMore} onClick={queue.loadMore}>
            Show more ({unlisted} left)
          </Button>
        )}
      </div>
      <p className="flex items-center gap-1 px-5 py-4 text-xs text-muted max-lg:hidden">
        <Kbd>J</Kbd>
        <Kbd>K</Kbd>
        <span className="sr-only">J and K</span>
        <span className="ml-1">move through the queue, oldest first</span>
      </p>
    </>
  );
}
