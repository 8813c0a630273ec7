import { useEffect, useState, useSyncExternalStore } from "react";
import { pawprintApi } from "@/components/data/paths.ts";
import type { PawprintView } from "@/lib/pawprints/agents.ts";
import { Backup } from "./backup.ts";
import { Draft, type DraftState } from "./draft.ts";

export function useDraft(projectId: string, userId: string, view: PawprintView): [Draft, DraftState] {
  const { agent } = view;
  const [draft] = useState(
    () => new Draft(pawprintApi(projectId, agent), view, new Backup(userId, projectId, agent)),
  );
  useEffect(() => draft.follow(view), [draft, view]);
  useEffect(() => {
    const save = (): void => void draft.save();
    const warn = (event: Event): void => void (draft.isAtRisk && event.preventDefault());
    draft.recover();
    document.addEventListener("visibilitychange", save);
    addEventListener("beforeunload", warn);
    return () => {
      document.removeEventListener("visibilitychange", save);
      removeEventListener("beforeunload", warn);
      save();
    };
  }, [draft]);
  const read = (): DraftState => draft.state;
  return [draft, useSyncExternalStore(draft.onState, read, read)];
}
