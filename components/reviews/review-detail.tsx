"use client";
import { memo, useState, type ReactNode } from "react";
import { ActionAlerts } from "@/components/actions/action-alerts.tsx";
import { ActionHeader } from "@/components/actions/action-header.tsx";
import { CallSections } from "@/components/actions/call-sections.tsx";
import { STATUSES } from "@/components/actions/status.tsx";
import { projectPath } from "@/components/data/paths.ts";
import { Link } from "@/components/ui/link.tsx";
import { Notice } from "@/components/ui/notice.tsx";
import { Column } from "@/components/ui/page.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { Receipt } from "@/lib/receipts/receipt.ts";

interface ReviewProps {
  projectId: string;
  receipt: Receipt;
}

/** Memoised, since a request may hold a megabyte and the queue around it changes all the time. */
export const ReviewDetail = memo(function ReviewDetail({ projectId, receipt }: ReviewProps): ReactNode {
  const [firstRevision] = useState(receipt.revision);
  const waits = receipt.status === "pending";
  const approvers = receipt.approvals.map(({ by }) => by.name).join(", ");
  return (
    <article
      aria-label="Request"
      tabIndex={0}
      // With the focus here, the arrows scroll a long request rather than leave it.
      onKeyDown={(event) => event.key.startsWith("Arrow") && event.nativeEvent.stopPropagation()}
      className="relative min-h-0 flex-1 overflow-y-auto -outline-offset-2"
    >
      <Column>
        <div className="space-y-3">
          <ActionHeader receipt={receipt} />
          {waits && receipt.revision !== firstRevision && (
            <Notice tone="warn" role="alert">
              A reviewer edited the arguments while you had this open. Read them again.
            </Notice>
          )}
          {waits && approvers && (
            <Notice tone="accent" role="status">
              Approved so far by <VisibleText text={approvers} />. It needs another approval.
            </Notice>
          )}
          <ActionAlerts receipt={receipt} />
        </div>
        <CallSections projectId={projectId} receipt={receipt} />
      </Column>
    </article>
  );
});

/** What became of a request that no longer waits. */
export function Ending({ projectId, receipt }: ReviewProps): ReactNode {
  const { action_id, status, answer } = receipt;
  const { label, tone, icon, meaning } = STATUSES[status];
  return (
    <div className="mx-auto max-h-40 w-full max-w-3xl shrink-0 overflow-y-auto px-4 py-3 md:px-8">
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
    </div>
  );
}
