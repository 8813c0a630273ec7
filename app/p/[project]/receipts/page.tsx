import type { ReactNode } from "react";
import {
  parameter,
  renderProjectPage,
  type ProjectProps,
  type SearchParams,
} from "@/app/_server/render-page.tsx";
import { pack } from "@/components/data/packed.ts";
import { searchPath } from "@/components/data/paths.ts";
import { ReceiptList } from "@/components/receipts/receipt-list.tsx";
import { SearchBox } from "@/components/receipts/search-box.tsx";
import { ErrorNotice } from "@/components/ui/notice.tsx";
import { Page } from "@/components/ui/page.tsx";
import type { ProjectScope } from "@/lib/access/scope.ts";
import { describeIssues } from "@/lib/platform/fields.ts";
import { searchInput, searchReceipts } from "@/lib/receipts/search-receipts.ts";
import { isRefusal } from "@/sdk/src/core/refusal.ts";

export const metadata = { title: "Receipts" };

const PAGE_SIZE = 50;

export default async function ReceiptsPage({
  params,
  searchParams,
}: ProjectProps & { searchParams: SearchParams }): Promise<ReactNode> {
  const { project } = await params;
  const q = (await parameter(searchParams, "q")) ?? "";
  const cursor = await parameter(searchParams, "cursor");
  return renderProjectPage(project, searchPath(project, q, cursor), async (scope) => (
    <Page title="Receipts">
      <SearchBox projectId={project} query={q} />
      {await results(scope, q, cursor)}
    </Page>
  ));
}

async function results(scope: ProjectScope, q: string, cursor: string | undefined): Promise<ReactNode> {
  const { data: search, error } = searchInput.safeParse({ q, cursor, limit: PAGE_SIZE });
  if (error) return <BadSearch message={describeIssues(error)} />;
  try {
    const start = pack(await searchReceipts(scope, search));
    return <ReceiptList key={`${cursor} ${q}`} projectId={scope.project.id} search={search} start={start} />;
  } catch (thrown) {
    if (isRefusal(thrown) && thrown.code === "invalid_query") return <BadSearch message={thrown.message} />;
    throw thrown;
  }
}

function BadSearch({ message }: { message: string }): ReactNode {
  return (
    <div className="p-4 md:px-5">
      <ErrorNotice message={message} />
    </div>
  );
}
