import { useState } from "react";

/** Each is shown in full before it is decided, and nobody reads more than this at once. */
export const MOST_PICKS = 100;

/** The requests that are ticked for one decision. */
export interface Picks {
  ids: string[];
  toggle: (id: string) => void;
  drop: (id: string) => void;
  set: (ids: string[]) => void;
}

export function usePicks(onTooMany: () => void): Picks {
  const [ids, setIds] = useState<string[]>([]);
  const set = (next: string[]): void => {
    if (next.length > MOST_PICKS) onTooMany();
    setIds(next.slice(0, MOST_PICKS));
  };
  const drop = (id: string): void => setIds((now) => now.filter((other) => other !== id));
  return { ids, set, drop, toggle: (id) => (ids.includes(id) ? drop(id) : set([...ids, id])) };
}
