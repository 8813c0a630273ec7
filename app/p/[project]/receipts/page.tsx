import type { ReactNode } from "react";
import {
  parameters,
  renderProjectPage,
  type ProjectProps,
  type SearchParams,
} from "@/app/_server/render-page.tsx";
import { pack } from "@/components/data/packed.ts";
import { addressPath, type Address } from "@/components/search/address.ts";
import { SearchPage, type Results } from "@/components/search/search-page.tsx";
import { can } from "@/lib/access/permissions.ts";
import type { ProjectScope } from "@/lib/access/scope.ts";
import { describeIssues } from "@/lib/platform/fields.ts";
import { listSavedSearches } from "@/lib/search/saved-searches.ts";
import { searchInput, searchReceipts } from "@/lib/search/search-receipts.ts";
import { isSearchProblem } from "@/lib/search/search.ts";

export const metadata = { title: "Receipts" };

const PAGE_SIZE = 50;

export default async function ReceiptsPage({
  params,
  searchParams,
}: ProjectProps & { searchParams: SearchParams }): Promise<ReactNode> {
  const { project } = await params;
  const { q = "", tz, cursor } = await parameters(searchParams, "q", "tz", "cursor");
  const address = { q, tz, cursor };
  return renderProjectPage(project, addressPath(project, address), async (scope) => (
    <SearchPage
      projectId={project}
      address={address}
      results={await results(scope, address)}
      saved={pack((await listSavedSearches(scope, {})).items)}
      mayShare={can(scope.role, "searches:share")}
    />
  ));
}

async function results(scope: ProjectScope, address: Address): Promise<Results> {
  const { data: search, error } = searchInput.safeParse({ ...address, limit: PAGE_SIZE, partial: "true" });
  if (error) return { problem: describeIssues(error) };
  try {
    return { start: pack(await searchReceipts(scope, search)), limit: PAGE_SIZE };
  } catch (thrown) {
    if (isSearchProblem(thrown)) return { problem: thrown.message };
    throw thrown;
  }
}
