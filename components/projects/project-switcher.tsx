"use client";
import { ChevronsUpDown, Plus } from "lucide-react";
import { useRouter } from "next/navigation";
import { useState, useTransition, type ReactNode } from "react";
import { send } from "@/components/data/api.ts";
import { projectPath } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { FormDialog } from "@/components/ui/dialog.tsx";
import { NameField } from "@/components/ui/field.tsx";
import { Menu, MenuCheck, MenuItem, MenuSeparator } from "@/components/ui/menu.tsx";
import { PawMark } from "@/components/ui/paw-mark.tsx";
import { ProgressBar } from "@/components/ui/progress-bar.tsx";
import { can } from "@/lib/access/permissions.ts";
import type { ProjectView } from "@/lib/projects/projects.ts";
import { ProjectName } from "./project-name.tsx";

export function ProjectSwitcher({ projects }: { projects: ProjectView[] }): ReactNode {
  const { project: current, role } = useWorkspace();
  const router = useRouter();
  const [creating, setCreating] = useState(false);
  const [switching, startSwitching] = useTransition();
  const enter = ({ id }: ProjectView): void => startSwitching(() => router.push(projectPath(id, "reviews")));
  return (
    <>
      <Menu
        trigger={
          <button className="flex h-9 min-w-0 items-center gap-2 rounded-md px-1.5 text-[14px] font-semibold hover:bg-hover max-md:max-w-full max-md:justify-self-start md:h-8">
            <PawMark size={22} />
            <span className="sr-only">Project:</span>
            <ProjectName project={current} />
            <ChevronsUpDown className="ml-auto size-3.5 text-muted" />
          </button>
        }
      >
        {projects.map((project) => (
          <MenuCheck key={project.id} checked={project.id === current.id} onSelect={() => enter(project)}>
            <ProjectName project={project} />
          </MenuCheck>
        ))}
        {can(role, "projects:manage") && (
          <>
            <MenuSeparator />
            <MenuItem onSelect={() => setCreating(true)}>
              <Plus className="text-muted" />
              New project
            </MenuItem>
          </>
        )}
      </Menu>
      <FormDialog
        open={creating}
        onOpenChange={setCreating}
        title="New project"
        description="A project has its own keys, review queue and receipts."
        submit="Create project"
        onSubmit={async (field) => enter(await send("POST", "/v1/projects", { name: field("name") }))}
      >
        <NameField placeholder="Staging" />
      </FormDialog>
      {switching && <ProgressBar />}
    </>
  );
}
