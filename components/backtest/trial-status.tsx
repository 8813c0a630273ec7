import type { ReactNode } from "react";
import { Button } from "@/components/ui/button.tsx";
import { ErrorNotice } from "@/components/ui/notice.tsx";
import type { Trial } from "./use-trial.ts";

/** What is shown until a trial has its result. */
export function TrialStatus({ trial, doing }: { trial: Trial<unknown>; doing: string }): ReactNode {
  const { progress, error, isCancelled, cancel, restart } = trial;
  const isStopped = isCancelled || error !== undefined;
  const percent = Math.round(progress * 100);
  return (
    <div className="space-y-2">
      <ErrorNotice message={error} />
      <div className="card flex items-center gap-4 px-3 py-2.5">
        <div className="min-w-0 flex-1 space-y-1.5">
          <p role="status">{isStopped ? "Stopped, with no result." : `${doing}…`}</p>
          {!isStopped && (
            <div
              role="progressbar"
              aria-label={doing}
              aria-valuenow={percent}
              className="h-1 overflow-hidden rounded-full bg-hover"
            >
              <div
                className="h-full bg-solid motion-safe:transition-[width]"
                style={{ width: `${percent}%` }}
              />
            </div>
          )}
        </div>
        <Button onClick={isStopped ? restart : cancel}>{isStopped ? "Run again" : "Stop"}</Button>
      </div>
    </div>
  );
}
