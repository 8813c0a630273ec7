import { z } from "zod";
import { can } from "@/lib/access/permissions.ts";
import { operation, requirePermission, type ProjectScope } from "@/lib/access/scope.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { displayName, id, wholePage, type Page } from "@/lib/platform/fields.ts";
import { newId } from "@/lib/platform/ids.ts";
import { readQuery } from "./explain.ts";
import { queryInput } from "./search.ts";

const MOST_FOR_A_PERSON = 100;

export const savedSearchInput = queryInput.extend({
  name: displayName.describe("Saving under a name that you have used replaces that search."),
  shared: z.boolean().default(false).describe("Everyone in the project sees it. Viewers can't share."),
});

export const savedSearchSchema = z
  .object({
    id: z.string(),
    name: z.string(),
    q: z.string(),
    tz: z.string(),
    shared: z.boolean(),
    may_delete: z.boolean(),
  })
  .meta({ id: "SavedSearch" });
export type SavedSearch = z.infer<typeof savedSearchSchema>;

interface Row {
  id: string;
  userId: string;
  name: string;
  search: string;
  shared: boolean;
}

function viewOf({ user, role }: ProjectScope, { id, userId, name, search, shared }: Row): SavedSearch {
  const { q, tz } = JSON.parse(search) as z.infer<typeof queryInput>;
  return { id, name, q, tz, shared, may_delete: userId === user.id || can(role, "projects:manage") };
}

function visibleTo({ project, user }: ProjectScope): { projectId: string; OR: Partial<Row>[] } {
  return { projectId: project.id, OR: [{ userId: user.id }, { shared: true }] };
}

export const listSavedSearches = operation(
  "receipts:read",
  async (scope: ProjectScope, _input: object): Promise<Page<SavedSearch>> => {
    const { savedSearch } = scope.platform.db.prisma;
    const rows = await savedSearch.findMany({ where: visibleTo(scope), orderBy: { name: "asc" } });
    return wholePage(rows.map((row) => viewOf(scope, row)));
  },
);

export const saveSearch = operation(
  "receipts:read",
  async (
    scope: ProjectScope,
    { name, shared, q, tz }: z.infer<typeof savedSearchInput>,
  ): Promise<SavedSearch> => {
    if (shared) requirePermission(scope, "searches:share");
    readQuery(scope, { q, tz });
    const { savedSearch } = scope.platform.db.prisma;
    const owner = { projectId: scope.project.id, userId: scope.user.id };
    if ((await savedSearch.count({ where: { ...owner, name: { not: name } } })) >= MOST_FOR_A_PERSON)
      refuse("too_many_searches", `You have ${MOST_FOR_A_PERSON} saved searches here. Delete one first.`);
    const update = { search: JSON.stringify({ q, tz }), shared };
    const row = await savedSearch.upsert({
      where: { projectId_userId_name: { ...owner, name } },
      create: { id: newId("sch"), ...owner, name, ...update },
      update,
    });
    return viewOf(scope, row);
  },
);

/** One's own or, for an admin, any that is shared. */
export const deleteSavedSearch = operation(
  "receipts:read",
  async (scope: ProjectScope, { search_id }: { search_id: string }): Promise<SavedSearch> => {
    const { savedSearch } = scope.platform.db.prisma;
    const row =
      id.safeParse(search_id).success &&
      (await savedSearch.findFirst({ where: { id: search_id, ...visibleTo(scope) } }));
    if (!row) refuse("not_found", "This project has no such saved search.");
    const view = viewOf(scope, row);
    if (!view.may_delete) refuse("forbidden", "Only the person who saved it, or an admin, can delete it.");
    await savedSearch.deleteMany({ where: { id: row.id } });
    return view;
  },
);
