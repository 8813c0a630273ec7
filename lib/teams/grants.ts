import { z } from "zod";
import { canManage, ROLES, type Role } from "@/lib/access/permissions.ts";
import type { MemberChange, TeamChange } from "@/lib/access/team-change.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { id } from "@/lib/platform/fields.ts";

// What an invitation or a change can give a person: a role, projects and groups.

export const role = z.enum(ROLES);
export const ids = z.array(id).max(1_000);
export const projects = z
  .union([z.literal("all"), ids], 'must be "all" or a list of project ids')
  .describe('"all" includes projects made later. Admins and owners reach every project regardless.');
export type Projects = z.infer<typeof projects>;

/** A type rather than an interface, so that it counts as JSON. */
export type Named = { id: string; name: string };

const NAMED = { select: { id: true, name: true }, orderBy: { name: "asc" } } as const;

export function requireRank({ role: own }: MemberChange, other: Role): void {
  if (!canManage(own, other)) refuse("forbidden", "Only an owner can manage admins and owners.");
}

export function requireAll(wanted: string[], found: Named[], field: string): Named[] {
  const missing = wanted.find((id) => !found.some((item) => item.id === id));
  return missing ? refuse("invalid_request", `${field}: ${missing} doesn't exist, or was removed.`) : found;
}

export async function namedProjects(
  { tx, organisationId }: TeamChange,
  wanted: Projects,
): Promise<"all" | Named[]> {
  if (wanted === "all") return wanted;
  const found = await tx.prisma.project.findMany({ where: { organisationId, id: { in: wanted } }, ...NAMED });
  return requireAll(wanted, found, "projects");
}

/** Those of the groups that exist. */
export function namedGroups({ tx, organisationId }: TeamChange, wanted: string[]): Promise<Named[]> {
  return tx.prisma.reviewerGroup.findMany({ where: { organisationId, id: { in: wanted } }, ...NAMED });
}

export function projectsOf(grant: { allProjects: boolean; projectIds: string[] }): Projects {
  return grant.allProjects ? "all" : grant.projectIds;
}

export function projectColumns(given: "all" | Named[]): { allProjects: boolean; projectIds: string[] } {
  return { allProjects: given === "all", projectIds: given === "all" ? [] : given.map(({ id }) => id) };
}
