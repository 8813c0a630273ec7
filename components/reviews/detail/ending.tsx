import type { ReactNode } from "react";
import { STATUSES } from "@/components/actions/status.tsx";
import { projectPath } from "@/components/data/paths.ts";
import { Link } from "@/components/ui/link.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { Receipt } from "@/lib/receipts/receipt.ts";

/** What became of a request that no longer waits. */
export function Ending({ projectId, receipt }: { projectId: string; receipt: Receipt }): ReactNode {
  const { action_id, status, answer } = receipt;
  const { label, tone, icon, meaning } = STATUSES[status];
  return (
    <Notice tone={tone} icon={icon} role="status">
      <strong className="font-semibold">{label}.</strong> {meaning}{" "}
      {answer?.by && (
        <>
          Answered by <VisibleText text={answer.by.name} />.{" "}
        </>
      )}
      {answer?.note && (
        <>
          “<VisibleText text={answer.note} />”{" "}
        </>
      )}
      <Link href={projectPath(projectId, "receipts", action_id)} className="link whitespace-nowrap">
        View the receipt
      </Link>
    </Notice>
  );
}
