import { useRef, useState, useTransition } from "react";
import { messageOf } from "@/sdk/src/core/refusal.ts";

interface Task {
  /** Does nothing while earlier work is under way. */
  run: (work: () => Promise<unknown>) => void;
  busy: boolean;
  error: string | undefined;
}

/** Progress and failure of something that a person set off. */
export function useTask(): Task {
  const [busy, startTransition] = useTransition();
  const [error, setError] = useState<string>();
  const underWay = useRef(false);
  const run: Task["run"] = (work) => {
    if (underWay.current) return;
    underWay.current = true;
    setError(undefined);
    startTransition(async () => {
      await work().catch((thrown: unknown) => setError(messageOf(thrown)));
      underWay.current = false;
    });
  };
  return { run, busy, error };
}
