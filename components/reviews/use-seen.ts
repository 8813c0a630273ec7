import { useEffect, useState } from "react";

/** Longer than the gap in a double press, and shorter than it takes to read a request. */
const LOOK_MS = 700;

/**
 * Whether `subject` has been on screen long enough to be decided. `hurried` starts the wait again, so that no
 * run of quick presses, however long, gets through.
 */
export function useSeen(subject: string): { seen: boolean; hurried: () => void } {
  const [look, setLook] = useState({ subject, seen: false });
  if (look.subject !== subject) setLook({ subject, seen: false });
  useEffect(() => {
    if (look.seen) return;
    const timer = setTimeout(() => setLook((now) => (now === look ? { ...look, seen: true } : now)), LOOK_MS);
    return () => clearTimeout(timer);
  }, [look]);
  return { seen: look.seen, hurried: () => setLook({ subject, seen: false }) };
}
