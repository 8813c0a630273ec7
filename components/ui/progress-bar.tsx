import { Progress } from "radix-ui";
import type { ReactNode } from "react";

/** Across the top of the window, for a wait of unknown length. */
export function ProgressBar(): ReactNode {
  return (
    <span aria-hidden className="fixed inset-x-0 top-0 z-50 h-0.5 origin-left animate-progress bg-solid" />
  );
}

/** For work that knows what share of it is done, from 0 to 1. */
export function ShareDone({ label, share }: { label: string; share: number }): ReactNode {
  const percent = Math.round(share * 100);
  return (
    <Progress.Root aria-label={label} value={percent} className="h-1.5 overflow-clip rounded-full bg-hover">
      <Progress.Indicator
        className="h-full bg-solid motion-safe:transition-[width]"
        style={{ width: `${percent}%` }}
      />
    </Progress.Root>
  );
}
