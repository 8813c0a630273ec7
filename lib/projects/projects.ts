import { z } from "zod";
import { reachedBy } from "@/lib/access/reviewers.ts";
import { operation, personOf, type ProjectScope, type UserScope } from "@/lib/access/scope.ts";
import type { Queryable } from "@/lib/db/database.ts";
import type { Project } from "@/lib/db/generated/client.ts";
import { topics } from "@/lib/db/signals.ts";
import { openLedger } from "@/lib/ledger/head.ts";
import { recordChange } from "@/lib/ledger/record-change.ts";
import { displayName, instant, wholePage, type Page } from "@/lib/platform/fields.ts";
import { newId } from "@/lib/platform/ids.ts";
import type { Person } from "@/sdk/src/core/action/action.ts";

export const projectSchema = z
  .object({ id: z.string(), name: z.string(), is_demo: z.boolean(), created_at: instant })
  .meta({ id: "Project" });
export type ProjectView = z.infer<typeof projectSchema>;

export const projectInput = z.object({ name: displayName });
type ProjectInput = z.infer<typeof projectInput>;

function viewOf({ id, name, isDemo, createdAt }: Project): ProjectView {
  return { id, name, is_demo: isDemo, created_at: createdAt.toISOString() };
}

/** Makes a project with its empty ledger. */
export async function foundProject(
  tx: Queryable,
  founder: Person,
  fields: { organisationId: string; name: string; isDemo?: boolean },
): Promise<ProjectView> {
  const project = await tx.prisma.project.create({
    data: { id: newId("prj"), ...fields },
  });
  await openLedger(tx, project.id);
  await recordChange(tx, project.id, {
    type: "project_created",
    actor: founder,
    data: { name: project.name },
  });
  return viewOf(project);
}

export const createProject = operation(
  "projects:manage",
  async (scope: UserScope, { name }: ProjectInput) => {
    const { platform, organisationId } = scope;
    const project = await platform.db.transaction((tx) =>
      foundProject(tx, personOf(scope), { organisationId, name }),
    );
    platform.signals.send([topics.projects]);
    return project;
  },
);

export const renameProject = operation(
  "projects:manage",
  async (scope: ProjectScope, { name }: ProjectInput) => {
    const project = await scope.platform.db.transaction(async (tx) => {
      const { id, name: was } = scope.project;
      await recordChange(tx, id, { type: "project_renamed", actor: personOf(scope), data: { name, was } });
      return viewOf(await tx.prisma.project.update({ where: { id }, data: { name } }));
    });
    scope.platform.signals.send([topics.projects]);
    return project;
  },
);

export const listProjects = operation(
  "projects:read",
  async ({ platform, user }: UserScope, _input: object): Promise<Page<ProjectView>> => {
    const projects = await platform.db.prisma.project.findMany({
      where: reachedBy(user.id),
      orderBy: [{ isDemo: "asc" }, { createdAt: "asc" }],
    });
    return wholePage(projects.map(viewOf));
  },
);
