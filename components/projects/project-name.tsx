import { FlaskConical } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { ProjectView } from "@/lib/projects/projects.ts";

export function ProjectName({ project }: { project: ProjectView }): ReactNode {
  return (
    <>
      <span className="truncate">
        <VisibleText text={project.name} />
      </span>
      {project.is_demo && (
        <Badge tone="warn" icon={FlaskConical}>
          Demo data
        </Badge>
      )}
    </>
  );
}
