import type { ReactNode } from "react";
import type { BulkControls } from "@/components/reviews/decisions/use-bulk.tsx";
import type { Picks } from "@/components/reviews/decisions/use-picks.ts";
import { Button } from "@/components/ui/button.tsx";
import { counted } from "@/components/ui/counted.ts";

export function ListFooter({
  total,
  picks,
  bulk,
}: {
  total: number;
  picks: Picks;
  bulk: BulkControls;
}): ReactNode {
  if (picks.ids.length === 0)
    return <p className="border-t px-5 py-2.5 text-xs text-muted">{counted(total, "request")}</p>;
  return (
    <div
      role="group"
      aria-label="Selected requests"
      className="grid grid-cols-2 gap-2 border-t bg-canvas px-3 pt-1.5 pb-3"
    >
      <div className="col-span-2 flex items-center">
        <span role="status" className="flex-1 pl-1 font-medium">
          {picks.ids.length} selected
        </span>
        <Button look="quiet" aria-keyshortcuts="Shift+X" onClick={bulk.selectAll}>
          Select all
        </Button>
        <Button look="quiet" aria-keyshortcuts="Escape" onClick={() => picks.set([])}>
          Clear
        </Button>
      </div>
      <Button aria-keyshortcuts="Shift+R" onClick={() => bulk.start("reject")}>
        Reject {picks.ids.length}…
      </Button>
      <Button aria-keyshortcuts="Shift+A" onClick={() => bulk.start("approve")}>
        Approve {picks.ids.length}…
      </Button>
    </div>
  );
}
