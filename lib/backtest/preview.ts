import { z } from "zod";
import { operation, type ProjectScope } from "@/lib/access/scope.ts";
import { findAction } from "@/lib/actions/find-action.ts";
import { candidateSchema, reasonSchema } from "@/lib/ledger/schemas.ts";
import { getPawprint } from "@/lib/pawprints/agents.ts";
import { draftText } from "@/lib/pawprints/drafts.ts";
import { examine, tryCall, type Findings, type Tried } from "@/lib/pawprints/examine.ts";
import { readSource } from "@/lib/pawprints/read-source.ts";
import { questionOf } from "@/lib/pawprints/recorded-question.ts";
import { refuse } from "@/lib/platform/errors.ts";
import { fields, id, instant } from "@/lib/platform/fields.ts";
import { receiptOf } from "@/lib/receipts/receipt.ts";
import { parsePawprint } from "@/sdk/src/core/pawprint/parse.ts";
import type { Pawprint } from "@/sdk/src/core/pawprint/pawprint.ts";

export const checkInput = z.object({
  source: draftText.optional().describe("Leave it out for the published text."),
});

const problem = z.object({
  line: z.int(),
  column: z.int(),
  message: z.string(),
  suggestion: z.string().optional(),
});
export const findingsSchema = z.object({
  errors: z.array(problem),
  warnings: z.array(problem.extend({ code: z.string() })),
  overruled: z
    .array(
      z.object({
        capability: z.string().optional(),
        message: z.string(),
        line: z.int().optional(),
        file_line: z.int().optional(),
      }),
    )
    .describe("Where the text has no effect, because the agent's file is stricter."),
});

const CALL = {
  capability: z.string().min(1),
  objective: z.string().min(1).describe("The goal. With no capability, one is picked for it."),
  args: fields("args"),
  context: fields("context"),
  facts: fields("facts"),
  constraints: fields("constraints"),
};

export const tryInput = z
  .strictObject({
    ...checkInput.shape,
    ...CALL,
    at: instant.describe("The value of `now`."),
    action_id: id.describe("A past call to start from. The other fields replace its own."),
  })
  .partial()
  .refine(
    (input) => input.capability ?? input.objective ?? input.action_id,
    "give a capability, an objective or an action_id",
  );

const verdict = z.object({
  decision: z.enum(["allow", "require_approval", "deny", "unsupported_goal"]),
  capability: z.string().nullable(),
  reasons: z.array(reasonSchema).readonly(),
  candidates: z.array(candidateSchema).optional(),
  notes: z.array(z.string()),
});
export const triedSchema = z.object({
  verdict: verdict.describe("By the text alone."),
  with_file: verdict.optional().describe("By the text and the agent's file together."),
});

type Input<Schema> = z.infer<Schema> & { agent: string };

export const checkPawprint = operation(
  "pawprints:read",
  async (scope: ProjectScope, input: Input<typeof checkInput>): Promise<Findings> => {
    const { source, file } = await textsOf(scope, input);
    const { errors, warnings, overruled } = examine(source, input.agent, file);
    return { errors, warnings, overruled };
  },
);

export const tryPawprint = operation(
  "pawprints:read",
  async (scope: ProjectScope, input: Input<typeof tryInput>): Promise<Tried> => {
    const { agent, action_id, at } = input;
    const { source, file } = await textsOf(scope, input);
    const past = action_id === undefined ? {} : questionOf(receiptOf(await findAction(scope, action_id)));
    const given = Object.fromEntries(Object.entries(input).filter(([name]) => Object.hasOwn(CALL, name)));
    const question = { ...past, ...given, ...(at && { at: Date.parse(at) }) };
    return tryCall(question, readSource(source, agent), file);
  },
);

async function textsOf(
  scope: ProjectScope,
  input: Input<typeof checkInput>,
): Promise<{ source: string; file?: Pawprint }> {
  const { published, file } = await getPawprint(scope, input);
  const source = input.source ?? published?.source;
  if (source === undefined) refuse("not_found", `Nothing is published for ${input.agent}. Send a source.`);
  return { source, file: file ? parsePawprint(file.source) : undefined };
}
