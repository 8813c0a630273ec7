import { useEffect, useState } from "react";

/** Longer than the gap in a double press, and shorter than it takes to read a request. */
const LOOK_MS = 400;

/**
 * Whether a request that came on screen by itself has been there long enough to be decided. `hurried` starts
 * the wait again, so that no run of quick presses, however long, gets through.
 */
export function useSeen(cameByItself: boolean): { seen: boolean; hurried: () => void } {
  const [look, setLook] = useState({ seen: false });
  useEffect(() => {
    if (look.seen) return;
    const timer = setTimeout(() => setLook({ seen: true }), LOOK_MS);
    return () => clearTimeout(timer);
  }, [look]);
  return { seen: look.seen || !cameByItself, hurried: () => setLook({ seen: false }) };
}
