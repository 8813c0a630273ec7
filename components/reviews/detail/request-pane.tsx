"use client";
import type { ReactNode } from "react";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { Settlement } from "@/components/receipts/settlement.tsx";
import { DecisionBar } from "@/components/reviews/decisions/decision-bar.tsx";
import type { Queue } from "@/components/reviews/use-queue.ts";
import { Loading } from "@/components/ui/loading.tsx";
import { ErrorNotice } from "@/components/ui/notice.tsx";
import { useShortcuts } from "@/components/ui/use-shortcuts.ts";
import { can } from "@/lib/access/permissions.ts";
import type { Receipt } from "@/lib/receipts/receipt.ts";
import { Ending } from "./ending.tsx";
import { ReviewDetail } from "./review-detail.tsx";

interface PaneProps {
  queue: Queue;
  onAnswered: (receipt: Receipt) => void;
  onIgnored: (why: string) => void;
}

/** The selected request, over whatever can be done about it. */
export function RequestPane({ queue, onAnswered, onIgnored }: PaneProps): ReactNode {
  const { project, role } = useWorkspace();
  const { review } = queue;
  if (!review) return <Awaited error={queue.error} onIgnored={onIgnored} />;
  const canDecide = can(role, "reviews:decide") && review.source === "console";
  return (
    <>
      <ReviewDetail projectId={project.id} review={review} canDecide={canDecide} />
      {review.status !== "pending" && (
        <div className="shrink-0 border-t">
          <div className="mx-auto max-h-52 max-w-3xl overflow-y-auto px-4 py-3 md:px-8">
            {review.status === "in_doubt" && !review.erased ? (
              <Settlement actionId={review.action_id} onSettled={onAnswered} />
            ) : (
              <Ending projectId={project.id} receipt={review} />
            )}
          </div>
        </div>
      )}
      {canDecide && (
        <DecisionBar
          review={review}
          cameByItself={queue.movedByItself}
          onAnswered={onAnswered}
          onRefused={queue.reread}
          onIgnored={onIgnored}
        />
      )}
    </>
  );
}

function Awaited({
  error,
  onIgnored,
}: Pick<PaneProps, "onIgnored"> & { error: string | undefined }): ReactNode {
  const ignore = (): void => onIgnored("Not decided: this request isn't on screen yet.");
  useShortcuts({ a: ignore, r: ignore, e: ignore, g: ignore });
  return (
    <div className="m-auto p-4">
      {error ? <ErrorNotice message={error} /> : <Loading>Loading the request</Loading>}
    </div>
  );
}
