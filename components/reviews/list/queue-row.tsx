import clsx from "clsx";
import { memo, type ReactNode } from "react";
import { Byline, Headline } from "@/components/actions/headline.tsx";
import { StatusBadge } from "@/components/actions/status.tsx";
import { Badge } from "@/components/ui/badge.tsx";
import { counted } from "@/components/ui/counted.ts";
import { Time } from "@/components/ui/time.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import { riskOf } from "@/lib/actions/risk.ts";
import type { Receipt } from "@/lib/receipts/receipt.ts";

interface SummaryProps {
  receipt: Receipt;
  /** It has left the queue, and is kept so that nothing moves under the pointer. */
  gone: boolean;
  inRun: boolean;
}

/** Memoised, since scrolling draws the list anew with every row that passes. */
export const RowSummary = memo(function RowSummary({ receipt, gone, inRun }: SummaryProps): ReactNode {
  const { status, run_id, decision, approvals, created_at } = receipt;
  return (
    <>
      <span className="col-span-2 flex items-center gap-2">
        <span className={clsx("flex-1 truncate font-medium", gone && "text-muted")}>
          <Headline receipt={receipt} />
        </span>
        {status === "pending" && approvals.length > 0 && (
          <Badge tone="accent">{counted(approvals.length, "approval")}</Badge>
        )}
        {status === "pending" && riskOf(decision.risk_score) === "high" && (
          <Badge tone="bad">High risk</Badge>
        )}
      </span>
      <span className="truncate text-xs leading-5 text-muted">
        <Byline receipt={receipt} />
        {inRun && run_id && <VisibleText text={` · ${run_id}`} />}
      </span>
      <span className="flex text-xs leading-5 text-muted">
        {gone ? (
          <Badge>Left the queue</Badge>
        ) : status === "pending" ? (
          <Time at={created_at} />
        ) : (
          <StatusBadge status={status} />
        )}
      </span>
    </>
  );
});

/** The line that joins the requests of one run. */
export function RunLine({ up, down }: { up: boolean; down: boolean }): ReactNode {
  return (
    (up || down) && (
      <span
        className={clsx(
          "absolute -left-1.25 w-0.5 bg-solid",
          up ? "top-0" : "top-3 rounded-t-full",
          down ? "bottom-0" : "bottom-3 rounded-b-full",
        )}
      />
    )
  );
}
