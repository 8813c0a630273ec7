import { stringify } from "csv-stringify/sync";
import { z } from "zod";
import { operation, type ProjectScope } from "@/lib/access/scope.ts";
import type { Page } from "@/lib/platform/fields.ts";
import type { Download } from "@/lib/platform/transfer.ts";
import { answerersOf } from "@/lib/receipts/answerers.ts";
import type { Receipt } from "@/lib/receipts/receipt.ts";
import type { Query } from "./language/parse-query.ts";
import { prepare, receiptPage } from "./search-receipts.ts";
import { queryInput } from "./search.ts";

const PAGE_SIZE = 500;

export const exportInput = queryInput.extend({ format: z.enum(["csv", "jsonl"]).default("csv") });

const COLUMNS: Record<string, (receipt: Receipt) => unknown> = {
  action_id: ({ action_id }) => action_id,
  created_at: ({ created_at }) => created_at,
  status: ({ status }) => status,
  agent: ({ agent }) => agent,
  capability: ({ capability }) => capability,
  title: ({ title }) => title,
  objective: ({ objective }) => objective,
  run_id: ({ run_id }) => run_id,
  on_behalf_of: ({ on_behalf_of }) => on_behalf_of,
  decision: ({ decision }) => decision.decision,
  reason_codes: ({ decision }) => decision.reason_codes.join(" "),
  reviewers: (receipt) => answerersOf(receipt).join(" "),
  note: ({ answer }) => answer?.note,
  args: ({ args }) => args,
  original_args: ({ original_args }) => original_args,
  context: ({ context }) => context,
  facts: ({ facts }) => facts,
  result: ({ outcome }) => outcome?.result,
  error: ({ outcome }) => outcome?.error?.message,
  duration_ms: ({ outcome }) => outcome?.duration_ms,
  source: ({ source }) => source,
  updated_at: ({ updated_at }) => updated_at,
};

/**
 * Where a spreadsheet could begin a formula: at the start of a cell, and after a semicolon, a tab or a line break,
 * where one that expects another separator would cut the cell.
 */
const FORMULA_START = /(?<=^|[;\t\r\n])(?=[ "\0]*[=+\-@＝＋－＠])|^(?=\s)/g;

/** JSON stays JSON that means the same. */
function cell(value: unknown): string {
  if (value === undefined || value === null) return "";
  if (typeof value === "object")
    return JSON.stringify(value).replace(/;(?=[ "]*[=+\-@＝＋－＠])/g, "\\u003b");
  return typeof value === "string" ? value.replace(FORMULA_START, "'") : String(value);
}

const FORMATS = {
  csv: {
    contentType: "text/csv; charset=utf-8",
    // Without the mark, Excel reads the file in the system's old encoding.
    start: stringify([Object.keys(COLUMNS)], { bom: true, record_delimiter: "windows" }),
    write: (receipts: Receipt[]): string =>
      stringify(
        receipts.map((receipt) => Object.values(COLUMNS).map((read) => cell(read(receipt)))),
        { record_delimiter: "windows", quoted_match: /[\r\n]/ },
      ),
  },
  jsonl: {
    contentType: "application/x-ndjson",
    start: "",
    write: (receipts: Receipt[]): string =>
      receipts.map((receipt) => `${JSON.stringify(receipt)}\n`).join(""),
  },
};

/** All of a search's receipts, newest first, one page in memory at a time. */
export const exportReceipts = operation(
  "receipts:read",
  async (scope: ProjectScope, input: z.infer<typeof exportInput>): Promise<Download> => {
    const { query } = await prepare(scope, input);
    // Read before the answer begins, so that a search that fails gets its message.
    const first = await receiptPage(scope, query, { limit: PAGE_SIZE });
    const format = FORMATS[input.format];
    return {
      filename: `receipts-${new Date().toISOString().slice(0, 10)}.${input.format}`,
      contentType: format.contentType,
      body: lines(scope, query, first, format),
    };
  },
);

async function* lines(
  scope: ProjectScope,
  query: Query,
  first: Page<Receipt>,
  { start, write }: (typeof FORMATS)["csv"],
): AsyncGenerator<string> {
  yield start + write(first.items);
  for (let cursor = first.next_cursor; cursor !== null;) {
    await new Promise(setImmediate);
    const page = await receiptPage(scope, query, { cursor, limit: PAGE_SIZE });
    yield write(page.items);
    cursor = page.next_cursor;
  }
}
