import { useEffect, useState } from "react";
import { request } from "@/components/data/api.ts";
import { eventsOf } from "@/components/data/events.ts";
import { pawprintApi } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import type { StreamEvent } from "@/lib/backtest/backtest.ts";
import { messageOf } from "@/sdk/src/core/refusal.ts";

export interface DraftProps {
  agent: string;
  source: string;
}

/** How the work on one text stands. It is under way until it has a result or an error, or is cancelled. */
export interface Trial<Result> {
  progress: number;
  result?: Result;
  error?: string;
  isCancelled: boolean;
  cancel: () => void;
  restart: () => void;
}

type Standing<Result> = Pick<Trial<Result>, "progress" | "result" | "error"> & { source: string };

/** Runs a backtest or a search for suggestions, and again for each new text. Dropping the request stops the work. */
export function useTrial<Result>(
  kind: "backtest" | "suggestions",
  { agent, source }: DraftProps,
): Trial<Result> {
  const path = pawprintApi(useWorkspace().project.id, agent, kind, "stream");
  const [standing, setStanding] = useState<Standing<Result>>();
  const [isCancelled, setCancelled] = useState(false);
  const [attempt, setAttempt] = useState(0);

  useEffect(() => {
    if (isCancelled) return;
    const stop = new AbortController();
    const follow = async (): Promise<void> => {
      const headers = { "content-type": "application/json" };
      const response = await request(path, {
        method: "POST",
        headers,
        body: JSON.stringify({ source }),
        signal: stop.signal,
      });
      for await (const event of eventsOf<StreamEvent<Result>>(response)) {
        if (event) setStanding({ source, progress: 1, ...event });
        if (event && "result" in event) return;
      }
      throw new Error("The console stopped before it had finished.");
    };
    follow().catch(
      (error: unknown) =>
        stop.signal.aborted || setStanding({ source, progress: 0, error: messageOf(error) }),
    );
    return () => stop.abort();
  }, [path, source, isCancelled, attempt]);

  return {
    ...(standing?.source === source ? standing : { progress: 0 }),
    isCancelled,
    cancel: () => setCancelled(true),
    restart() {
      setStanding(undefined);
      setCancelled(false);
      setAttempt(attempt + 1);
    },
  };
}
