"use client";
import { memo, useRef, useState, type ReactNode } from "react";
import { ActionAlerts } from "@/components/actions/action-alerts.tsx";
import { ActionHeader } from "@/components/actions/action-header.tsx";
import { CallSections } from "@/components/actions/call-sections.tsx";
import { ErasedNotice } from "@/components/ledger/erased-notice.tsx";
import { OutcomeSection } from "@/components/receipts/outcome-section.tsx";
import { counted } from "@/components/ui/counted.ts";
import { Notice } from "@/components/ui/notice.tsx";
import { Column } from "@/components/ui/page.tsx";
import { Time } from "@/components/ui/time.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { ReviewDetail as Review } from "@/lib/reviews/get-review.ts";
import { Comments } from "./comments.tsx";
import { History } from "./history.tsx";
import { Limits } from "./limits.tsx";
import { Presence } from "./presence.tsx";
import { Standing } from "./standing.tsx";
import { useSurroundings } from "./use-surroundings.ts";

interface DetailProps {
  projectId: string;
  review: Review;
  canDecide: boolean;
}

/** Memoised, since a request may hold a megabyte and the queue around it changes all the time. */
export const ReviewDetail = memo(function ReviewDetail({
  projectId,
  review,
  canDecide,
}: DetailProps): ReactNode {
  const article = useRef<HTMLElement>(null);
  const [firstRevision] = useState(review.revision);
  const { action_id, status, escalations = [], comments } = review;
  const waits = status === "pending";
  const { limits, ...history } = useSurroundings(projectId, review);
  return (
    <article
      ref={article}
      aria-label="Request"
      tabIndex={0}
      // With the focus here, the arrows scroll a long request rather than leave it.
      onKeyDown={(event) => event.key.startsWith("Arrow") && event.nativeEvent.stopPropagation()}
      className="relative min-h-0 flex-1 overflow-y-auto -outline-offset-2"
    >
      <Column>
        <div className="space-y-3">
          <ActionHeader receipt={review}>
            {waits &&
              escalations.map(({ to, at, done }, place) => (
                <span key={place}>
                  {done ? "Escalated" : "Escalates"} to <VisibleText text={to} /> <Time at={at} />
                </span>
              ))}
            {comments.length > 0 && <span>{counted(comments.length, "comment")}</span>}
            {(waits || status === "in_doubt") && (
              <Presence projectId={projectId} actionId={action_id} subject={article} />
            )}
          </ActionHeader>
          {waits && review.revision !== firstRevision && (
            <Notice tone="warn" role="alert">
              A reviewer edited the arguments while you had this open. Read them again.
            </Notice>
          )}
          {waits && <Standing review={review} />}
          <ActionAlerts receipt={review} />
        </div>
        {status === "in_doubt" && review.outcome && <OutcomeSection outcome={review.outcome} />}
        {review.erased ? (
          <ErasedNotice erasure={review.erased} />
        ) : (
          <CallSections projectId={projectId} receipt={review} lines={review.lines}>
            {waits && <Limits limits={limits} />}
            <Comments projectId={projectId} review={review} canDecide={canDecide} />
          </CallSections>
        )}
        <History projectId={projectId} review={{ ...review, ...history }} />
      </Column>
    </article>
  );
});
