import type { ReactNode } from "react";
import { pack } from "@/components/data/packed.ts";
import { Unframed } from "@/components/frame/dead-ends.tsx";
import { Frame } from "@/components/frame/frame.tsx";
import { enterProject } from "@/lib/access/user-scopes.ts";
import { listProjects } from "@/lib/projects/projects.ts";
import { summariseQueue } from "@/lib/reviews/queue-summary.ts";
import { homeProjectId, savedTheme, visitorScope } from "./visitor.ts";

/**
 * The frame of a project, or of the last one used. It refuses nobody: the page inside does that, since only
 * the page knows the address to come back to.
 */
export async function Framed({
  projectId,
  children,
}: {
  projectId?: string;
  children: ReactNode;
}): Promise<ReactNode> {
  const user = await visitorScope();
  if (!user) return <Unframed>{children}</Unframed>;
  const { items: projects } = await listProjects(user, {});
  const wanted = projectId ?? (await homeProjectId(user));
  const project = projects.find(({ id }) => id === wanted);
  if (!project) return <Unframed>{children}</Unframed>;

  const scope = await enterProject(user, project.id);
  return (
    <Frame
      key={project.id}
      project={project}
      projects={projects}
      role={user.role}
      email={user.user.email}
      theme={await savedTheme()}
      start={pack(await summariseQueue(scope, {}))}
    >
      {children}
    </Frame>
  );
}
