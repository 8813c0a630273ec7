import { z } from "zod";
import { operation, type ProjectScope } from "@/lib/access/scope.ts";
import { pageQuery, type Page } from "@/lib/platform/fields.ts";
import { actionPage, type ActionQuery } from "./action-page.ts";
import { indexProject } from "./index-ledger.ts";
import { parseQuery } from "./query.ts";
import { receiptOf, type Receipt } from "./receipt.ts";

export const searchInput = pageQuery.extend({
  q: z
    .string()
    .max(2_000)
    .default("")
    .describe("Words, and the filters `status:`, `agent:`, `capability:` and `run:`."),
  status: z.string().max(200).optional().describe("The same as `status:` in `q`."),
});

/** Newest first. */
export const searchReceipts = operation(
  "receipts:read",
  async ({ platform, project }: ProjectScope, input: z.infer<typeof searchInput>): Promise<Page<Receipt>> => {
    const { terms, statuses } = parseQuery(input.status ? `status:"${input.status}" ${input.q}` : input.q);
    const parameters = [project.id];
    const parameter = (value: string): string => `$${parameters.push(value)}::text`;
    let from = "actions a";
    const conditions = ["a.project_id = $1"];
    if (terms.length > 0) {
      await indexProject(platform, project.id);
      from += " JOIN receipt_terms t USING (project_id, seq)";
      conditions.push(`t.terms @> string_to_array(${parameter(terms.join("\n"))}, E'\\n')`);
    }
    if (statuses.length > 1)
      conditions.push(`a.status = ANY (string_to_array(${parameter(statuses.join())}, ','))`);
    else if (statuses[0]) conditions.push(`a.status = ${parameter(statuses[0])}`);
    if (input.cursor) conditions.push(`a.seq < ${parameter(input.cursor)}::bigint`);

    const query: ActionQuery = {
      from: `${from} WHERE ${conditions.join(" AND ")}`,
      parameters,
      sortedBy: ["a.seq"],
      order: "DESC",
      limit: input.limit,
    };
    const page = await actionPage(platform.db, query);
    return { ...page, items: page.items.map((action) => receiptOf(action)) };
  },
);
