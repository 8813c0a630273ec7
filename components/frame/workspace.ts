import { createContext, use } from "react";
import type { Role } from "@/lib/access/permissions.ts";
import type { ProjectView } from "@/lib/projects/projects.ts";

/** What waits for a person in a project. */
export interface Attention {
  pending: number;
  inDoubt: number;
  moreInDoubt: boolean;
}

export interface Workspace {
  project: ProjectView;
  role: Role;
  attention: Attention;
}

export const WorkspaceContext = createContext<Workspace | undefined>(undefined);

export function useWorkspace(): Workspace {
  const workspace = use(WorkspaceContext);
  if (!workspace) throw new Error("This component belongs inside the console's frame.");
  return workspace;
}
