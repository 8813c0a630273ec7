import type { ReactNode } from "react";
import { Headline } from "@/components/actions/headline.tsx";
import { projectPath } from "@/components/data/paths.ts";
import { Link } from "@/components/ui/link.tsx";
import type { Receipt } from "@/lib/receipts/receipt.ts";
import type { ActionStatus } from "@/sdk/src/core/action/action.ts";

const VERBS: Partial<Record<ActionStatus, string>> = {
  rejected: "rejected",
  completed: "settled",
  failed: "settled",
};

export function Confirmation({ projectId, receipt }: { projectId: string; receipt: Receipt }): ReactNode {
  return (
    <span className="grid grid-cols-[minmax(0,1fr)_auto] gap-x-2">
      <span className="truncate">
        You {VERBS[receipt.status] ?? "approved"} “<Headline receipt={receipt} />”
        {receipt.grant_made && " and the like"}
      </span>
      <Link href={projectPath(projectId, "receipts", receipt.action_id)} className="link">
        Receipt
      </Link>
      {receipt.status === "pending" && (
        <span className="font-medium">It needs more approval before it runs.</span>
      )}
    </span>
  );
}
