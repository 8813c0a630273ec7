import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice.tsx";
import { VisibleText } from "@/components/ui/visible-text.tsx";
import type { Named } from "@/lib/teams/grants.ts";
import type { MemberView } from "@/lib/teams/people.ts";

interface KeysAtStakeProps {
  keys: MemberView["keys"];
  projects: Named[];
  /** When the keys are revoked. */
  children: string;
}

/** The keys that end with a person's access, by project, since names repeat between projects. */
export function KeysAtStake({ keys, projects, children }: KeysAtStakeProps): ReactNode {
  if (keys.length === 0) return null;
  return (
    <Notice tone="warn">
      {children} First rotate any that an agent uses.
      <ul className="mt-2 space-y-0.5">
        {projects.flatMap((project) =>
          keys
            .filter(({ project_id }) => project_id === project.id)
            .map(({ id, name }) => (
              <li key={id}>
                <span className="font-medium">
                  <VisibleText text={name} />
                </span>{" "}
                in <VisibleText text={project.name} />
              </li>
            )),
        )}
      </ul>
    </Notice>
  );
}
