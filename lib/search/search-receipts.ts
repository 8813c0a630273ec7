import { z } from "zod";
import { operation, type ProjectScope } from "@/lib/access/scope.ts";
import { pageOf, pageQuery, type Page } from "@/lib/platform/fields.ts";
import { actionPage } from "@/lib/receipts/action-page.ts";
import { receiptOf, receiptSchema, type Receipt } from "@/lib/receipts/receipt.ts";
import { checkReviewers, explainNothing, readQuery } from "./explain.ts";
import type { Query } from "./language/parse-query.ts";
import { writeFilter } from "./language/syntax.ts";
import { newestMatches } from "./newest-matches.ts";
import { awaitIndex, indexedShare, partialInput, queryInput, withSearch } from "./search.ts";

export const searchInput = pageQuery.extend({
  ...queryInput.shape,
  ...partialInput.shape,
  status: z.string().max(200).optional().describe("The same as `status:` in `q`."),
});

export const foundSchema = pageOf(receiptSchema).extend({
  hint: z.string().optional().describe("When nothing was found: a name or a field that no receipt has."),
  indexed: indexedShare,
});
export type Found = z.infer<typeof foundSchema>;

/** Reads a search, and waits until the index can answer it. One that is empty needs no index. */
export async function prepare(
  scope: ProjectScope,
  input: { q: string; tz: string; partial?: boolean },
  { counts = false } = {},
): Promise<{ query: Query; indexed: number | undefined }> {
  const query = readQuery(scope, input);
  const indexed = counts || query.parts.length > 0 ? await awaitIndex(scope, input.partial) : undefined;
  if (indexed === undefined) await checkReviewers(scope, query);
  return { query, indexed };
}

/** In ledger order, whatever their times say, so that new events never shift a cursor. */
export async function receiptPage(
  scope: ProjectScope,
  { condition, parts }: Query,
  { cursor, limit }: z.infer<typeof pageQuery>,
): Promise<Page<Receipt>> {
  const before = cursor ? Number(cursor) : Number.MAX_SAFE_INTEGER;
  const seqs =
    parts.length > 0 &&
    (await withSearch(scope, (search) => newestMatches(search, condition, limit + 1, before)));
  const among = seqs ? "= ANY (string_to_array($2::text, ',')::bigint[])" : "< $2::text::bigint";
  const page = await actionPage(scope.platform.db, {
    from: `actions a WHERE a.project_id = $1 AND a.seq ${among}`,
    parameters: [scope.project.id, String(seqs || before)],
    sortedBy: ["a.seq"],
    order: "DESC",
    limit,
  });
  return { ...page, items: page.items.map((action) => receiptOf(action)) };
}

/** Newest first. */
export const searchReceipts = operation(
  "receipts:read",
  async (scope: ProjectScope, input: z.infer<typeof searchInput>): Promise<Found> => {
    const q = input.status ? `${writeFilter("status", input.status)} ${input.q}` : input.q;
    const { query, indexed } = await prepare(scope, { ...input, q });
    const page = await receiptPage(scope, query, input);
    if (page.items.length > 0 || input.cursor || indexed !== undefined) return { ...page, indexed };
    return { ...page, hint: await withSearch(scope, (search) => explainNothing(search, query)) };
  },
);
