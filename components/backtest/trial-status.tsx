import type { ReactNode } from "react";
import { Button } from "@/components/ui/button.tsx";
import { ErrorNotice } from "@/components/ui/notice.tsx";
import { ShareDone } from "@/components/ui/progress-bar.tsx";
import type { Trial } from "./use-trial.ts";

/** What is shown until a trial has its result. */
export function TrialStatus({ trial, doing }: { trial: Trial<unknown>; doing: string }): ReactNode {
  const { progress, error, isCancelled, cancel, restart } = trial;
  const isStopped = isCancelled || error !== undefined;
  return (
    <div className="space-y-2">
      <ErrorNotice message={error} />
      <div className="card flex items-center gap-4 px-3 py-2.5">
        <div className="min-w-0 flex-1 space-y-1.5">
          <p role="status">{isStopped ? "Stopped, with no result." : `${doing}…`}</p>
          {!isStopped && <ShareDone label={doing} share={progress} />}
        </div>
        <Button onClick={isStopped ? restart : cancel}>{isStopped ? "Run again" : "Stop"}</Button>
      </div>
    </div>
  );
}
