"use client";
import type { ReactNode } from "react";
import { projectPath } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { Column, Page } from "@/components/ui/page.tsx";

interface SkillsPageProps {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}

/** A page under the catalog. */
export function SkillsPage({ children, ...bar }: SkillsPageProps): ReactNode {
  const { project } = useWorkspace();
  return (
    <Page {...bar} parent={{ title: "Skills", href: projectPath(project.id, "skills") }}>
      <Column>{children}</Column>
    </Page>
  );
}
