"use client";
import { useState, type ReactNode } from "react";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { Checklist, chosenIn } from "@/components/ui/checklist.tsx";
import { SelectField } from "@/components/ui/field.tsx";
import type { FieldReader } from "@/components/ui/form.tsx";
import { can, canManage, ROLES, type Role } from "@/lib/access/permissions.ts";
import type { Named, Projects } from "@/lib/teams/grants.ts";
import { ROLE_WORDS } from "./roles.ts";

interface Access {
  role: Role;
  projects: Projects;
}

/** `projects` is unset for a role that reaches all of them anyway. */
export function accessIn(field: FieldReader): Partial<Access> {
  const reach = field("reach");
  const projects = reach === "all" ? reach : chosenIn(field("projects"));
  return { role: field("role") as Role, projects: reach ? projects : undefined };
}

export function AccessFields({ initial, projects }: { initial: Access; projects: Named[] }): ReactNode {
  const { role: own } = useWorkspace();
  const [role, setRole] = useState(initial.role);
  const [reach, setReach] = useState(initial.projects === "all" ? "all" : "some");
  const limitable = !can(role, "projects:reach_all");
  return (
    <>
      <SelectField
        label="Role"
        name="role"
        hint={ROLE_WORDS[role].may}
        value={role}
        onChange={({ target }) => setRole(target.value as Role)}
      >
        {ROLES.filter((each) => canManage(own, each)).map((each) => (
          <option key={each} value={each}>
            {ROLE_WORDS[each].name}
          </option>
        ))}
      </SelectField>
      {limitable && (
        <SelectField
          label="Access"
          name="reach"
          value={reach}
          onChange={({ target }) => setReach(target.value)}
        >
          <option value="all">All projects, and any made later</option>
          <option value="some">Only some projects</option>
        </SelectField>
      )}
      {limitable && reach === "some" && (
        <Checklist
          label="Projects"
          name="projects"
          choices={projects}
          defaultChosen={initial.projects === "all" ? [] : initial.projects}
        />
      )}
    </>
  );
}
