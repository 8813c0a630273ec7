import { z } from "zod";
import type { ProjectScope } from "@/lib/access/scope.ts";
import { digestFor } from "@/lib/actions/batch-book.ts";
import { loadUsage, windowKey, windowOf } from "@/lib/actions/load-usage.ts";
import { rulesThatDecided } from "@/lib/pawprints/rules.ts";
import { sourceLines } from "@/lib/pawprints/source-lines.ts";
import { shownFields } from "@/lib/platform/fields.ts";
import { editedCall, type Action } from "@/sdk/src/core/action/action.ts";
import { bucketOf } from "@/sdk/src/core/action/judge.ts";
import type { Rules } from "@/sdk/src/core/action/rules.ts";
import { addDecimal } from "@/sdk/src/core/policy/decimal.ts";
import { PAWPRINT_ORIGINS } from "@/sdk/src/core/policy/decision.ts";

export const policyContextSchema = z.object({
  lines: z
    .array(z.object({ origin: z.enum(PAWPRINT_ORIGINS), line: z.int(), text: z.string() }))
    .describe("The Pawprint's lines behind the decision's reasons."),
  input_schemas: z.array(shownFields).describe("An edit must fit all of them."),
  limits: z
    .array(
      z.object({
        label: z.string(),
        max: z.number(),
        used: z.number(),
        amount: z.number(),
        window_ms: z.number().optional(),
      }),
    )
    .describe("The limits that it touches, with what is `used` now and the `amount` that it would add."),
});
type PolicyContext = z.infer<typeof policyContextSchema>;

/** From the Pawprints that decided the action. */
export async function policyContext(scope: ProjectScope, action: Action): Promise<PolicyContext> {
  const rules = await rulesThatDecided(scope.platform, scope.project.id, action);
  if (!rules) return { lines: [], input_schemas: [], limits: [] };
  return {
    lines: linesOf(action, rules),
    input_schemas: rules.policy.inputSchemas(action.record.request.call.capability),
    limits: await limitsOf(scope, action, rules),
  };
}

function linesOf({ record }: Action, rules: Rules): PolicyContext["lines"] {
  return record.decision.reasons.flatMap(({ origin, line }) =>
    origin && line
      ? sourceLines(rules, origin, line).map(({ text }) => ({ origin, line, text: text.trim() }))
      : [],
  );
}

async function limitsOf(
  { platform, project }: ProjectScope,
  action: Action,
  { policy }: Rules,
): Promise<PolicyContext["limits"]> {
  if (!action.working || action.status === "in_doubt") return [];
  const now = Date.now();
  const book = { digest: digestFor(project.id) };
  const gauges = policy
    .gauges(editedCall(action.working), Date.parse(action.created_at))
    .map(({ bucket, label, max, window_ms, amount }) => ({
      gauge: { label, max, window_ms, amount },
      window: windowOf(bucketOf(book, action.agent, bucket), window_ms, now),
    }));
  const usage = await loadUsage(
    platform.db.sql,
    gauges.map(({ window }) => window),
  );
  return gauges.map(({ gauge, window }) => ({
    ...gauge,
    used: addDecimal(usage.get(windowKey(window)) ?? 0, 0),
  }));
}
