"use client";
import { Plug } from "lucide-react";
import type { ReactNode } from "react";
import { projectPath } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { ButtonLink } from "@/components/ui/button-link.tsx";
import { can } from "@/lib/access/permissions.ts";
import { DemoButton } from "./demo-button.tsx";

/** The ways to fill an empty project that this person's role allows. */
export function FirstSteps(): ReactNode {
  const { project, role } = useWorkspace();
  return (
    <>
      {can(role, "projects:manage") && <DemoButton look="primary" />}
      {can(role, "keys:manage") ? (
        <ConnectLink projectId={project.id} />
      ) : (
        <p className="text-muted">A developer or an admin can connect an agent.</p>
      )}
    </>
  );
}

export function ConnectLink({ projectId }: { projectId: string }): ReactNode {
  return (
    <ButtonLink href={projectPath(projectId, "keys", "connect")}>
      <Plug className="max-sm:hidden" />
      Connect an agent
    </ButtonLink>
  );
}
