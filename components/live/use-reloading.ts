import { useEffect, useEffectEvent, useRef } from "react";
import { useInterval } from "@/components/ui/use-interval.ts";
import { onNews } from "./news.ts";
import { Reloader } from "./reloader.ts";

/**
 * Calls `read` whenever the project's actions may have changed, and also `everyMs`. Returns a function that
 * reads again at once, and drops an answer that is on its way, which could be older than the caller's own write.
 */
export function useReloading(
  projectId: string,
  read: (signal: AbortSignal) => Promise<void>,
  { evenUnseen = false, everyMs }: { evenUnseen?: boolean; everyMs?: number } = {},
): () => void {
  const readLatest = useEffectEvent(read);
  const current = useRef<Reloader>(undefined);
  useEffect(() => {
    const reloader = (current.current = new Reloader((signal) => readLatest(signal), evenUnseen));
    const catchUp = (): void => void reloader.catchUp();
    const stopListening = onNews((news) => {
      if ("project_id" in news && news.project_id === projectId) reloader.markStale();
    });
    document.addEventListener("visibilitychange", catchUp);
    // Something may have changed between the server's read and now.
    reloader.markStale();
    return () => {
      stopListening();
      document.removeEventListener("visibilitychange", catchUp);
      reloader.cancel();
    };
  }, [projectId, evenUnseen]);
  useInterval(() => current.current?.markStale(), everyMs);
  return () => {
    current.current?.cancel();
    current.current?.markStale();
  };
}
