import { createContext, use } from "react";
import type { Role } from "@/lib/access/permissions.ts";
import type { ProjectView } from "@/lib/projects/projects.ts";
import type { QueueSummary } from "@/lib/reviews/queue-summary.ts";

export interface Workspace {
  project: ProjectView;
  role: Role;
  /** What waits for a person, and what is paused. It is kept up to date. */
  summary: QueueSummary;
  rereadSummary: () => void;
  /** Opens a page, with progress that outlasts whatever asked for it. */
  goTo: (path: string, how?: { replace: boolean }) => void;
}

export const WorkspaceContext = createContext<Workspace | undefined>(undefined);

export function useWorkspace(): Workspace {
  const workspace = use(WorkspaceContext);
  if (!workspace) throw new Error("This component belongs inside the console's frame.");
  return workspace;
}
