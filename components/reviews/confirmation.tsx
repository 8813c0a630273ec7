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
    <span className="flex gap-2">
      <span className="truncate">
        You {VERBS[receipt.status] ?? "approved"} “<Headline receipt={receipt} />”
        {receipt.grant_made && " and the like"}
      </span>
      {receipt.status === "pending" && <span className="shrink-0 font-medium">Needs more approval</span>}
      <Link href={projectPath(projectId, "receipts", receipt.action_id)} className="link shrink-0">
        Receipt
      </Link>
    </span>
  );
}
