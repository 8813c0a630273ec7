import { z } from "zod";
import { operation, type ProjectScope } from "@/lib/access/scope.ts";
import { wholePage, type Page } from "@/lib/platform/fields.ts";
import { splitPath } from "./index/keys.ts";
import { knownPaths, knownValues } from "./known-values.ts";
import { awaitIndex, withSearch } from "./search.ts";

const MOST_OFFERED = 12;

export const completionInput = z.object({
  filter: z.string().min(1).max(200).describe("Such as `agent` or `args.reason`. `has` lists the fields."),
  start: z.string().max(100).default("").describe("What has been typed of the value."),
});

/** The values that recent receipts have under a filter, the commonest first. */
export const completeValue = operation(
  "receipts:read",
  async (scope: ProjectScope, { filter, start }: z.infer<typeof completionInput>): Promise<Page<string>> => {
    await awaitIndex(scope, true);
    const values = await withSearch(scope, (search) =>
      filter === "has" ? knownPaths(search, start) : knownValues(search, splitPath(filter).field, start),
    );
    return wholePage(values.slice(0, MOST_OFFERED));
  },
);
