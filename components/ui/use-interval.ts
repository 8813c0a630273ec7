import { useEffect, useEffectEvent } from "react";

/** Without `everyMs`, it rests. */
export function useInterval(work: () => void, everyMs: number | undefined): void {
  const workLatest = useEffectEvent(work);
  useEffect(() => {
    if (everyMs === undefined) return;
    const timer = setInterval(() => workLatest(), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
}
