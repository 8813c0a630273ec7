import { z } from "zod";
import { compare, trialOperations, type Trial } from "@/lib/backtest/backtest.ts";
import { toHundredths } from "@/lib/backtest/comparison.ts";
import { nextTurn, retold, type Progressing } from "@/lib/backtest/history.ts";
import type { Report } from "@/lib/backtest/report.ts";
import { objectionTo } from "@/lib/backtest/past-call.ts";
import { SourceEditError } from "@/lib/pawprints/edit-source.ts";
import { PawprintError } from "@/sdk/src/core/pawprint/errors.ts";
import { parsePawprint } from "@/sdk/src/core/pawprint/parse.ts";
import type { Pawprint } from "@/sdk/src/core/pawprint/pawprint.ts";
import { FEWEST_APPROVALS, isSpread } from "./enough.ts";
import { gatherEvidence } from "./evidence.ts";
import { findRule, whyNoRule } from "./find-rule.ts";
import { loosen } from "./loosen.ts";

const MOST_SUGGESTIONS = 10;

const suggestionSchema = z
  .object({
    capability: z.string(),
    condition: z.string().describe("The calls that would run, in CEL."),
    message: z.string(),
    approved: z.int().describe("How many of them people approved unchanged. Nobody rejected or edited one."),
    reviews_saved_per_day: z.number(),
    source: z.string().describe("The draft with this change."),
  })
  .meta({ id: "Suggestion" });

export const suggestionsSchema = z.object({
  items: z.array(suggestionSchema).describe("Those that save the most come first."),
  next_cursor: z.null(),
  held_by_file: z
    .array(suggestionSchema)
    .describe("Those that would save reviews only if the agent's file changed too."),
  passed_over: z
    .array(z.object({ capability: z.string(), message: z.string() }))
    .describe("Why nothing is suggested for other capabilities whose calls people approved."),
});

export type Suggestion = z.infer<typeof suggestionSchema>;
export type SuggestionList = z.infer<typeof suggestionsSchema>;

interface Candidate {
  capability: string;
  condition: string;
  words: string[];
  covered: number;
  /** What weakens the evidence, in sentences. */
  caveats: string[];
  pawprint: Pawprint;
}

type PassedOver = SuggestionList["passed_over"][number];

async function* findCandidates(trial: Trial): Progressing<[Candidate[], PassedOver[]]> {
  const candidates: Candidate[] = [];
  const passedOver: PassedOver[] = [];
  const groups = yield* gatherEvidence(trial);
  for (const evidence of groups.sort((a, b) => b.approvals.length - a.approvals.length)) {
    const { capability, erased } = evidence;
    const rule = await findRule(evidence, () => nextTurn(trial.history));
    if (!rule) {
      passedOver.push({ capability, message: whyNoRule(evidence) });
      continue;
    }
    const condition = rule.clauses.map(({ text }) => text).join(" && ");
    const words = rule.clauses.map(({ words }) => words);
    const caveats = [
      !isSpread(rule.covered) && "They are from only a day or two, which may not be typical.",
      erased > 0 && `Earlier rejections that were erased (${erased}) could not be checked.`,
    ].filter((caveat) => caveat !== false);
    try {
      const pawprint = parsePawprint(loosen(trial.draft, evidence, condition));
      candidates.push({ capability, condition, words, covered: rule.covered.length, caveats, pawprint });
    } catch (error) {
      // As for an entry that is shared through a YAML anchor.
      if (!(error instanceof SourceEditError || error instanceof PawprintError)) throw error;
      passedOver.push({ capability, message: `It could run when ${condition}. ${error.message}` });
    }
  }
  return [candidates.sort((a, b) => b.covered - a.covered).slice(0, MOST_SUGGESTIONS), passedOver];
}

/** Backtests each candidate against the draft. Undefined for one that is unsafe, thinly founded or of no use. */
async function* verify(
  trial: Trial,
  candidates: Candidate[],
  file?: Pawprint,
): Progressing<(Suggestion | undefined)[]> {
  if (candidates.length === 0) return [];
  const draft = { file, published: trial.draft };
  const changed = candidates.map(({ pawprint }) => ({ file, published: pawprint }));
  const [unchanged, ...reports] = yield* compare(trial, draft, [draft, ...changed], (action) =>
    Boolean(action.erased && objectionTo(action)),
  );
  return candidates.map((candidate, place) =>
    suggestionOf(candidate, reports[place] as Report, unchanged as Report),
  );
}

function suggestionOf(candidate: Candidate, report: Report, unchanged: Report): Suggestion | undefined {
  const { capability, condition, words, caveats, pawprint } = candidate;
  const approved =
    report.changes.find(({ before, after }) => before === "require_approval" && after === "allow")
      ?.approved ?? 0;
  const passesObjection =
    report.overruled.count > unchanged.overruled.count ||
    report.unjudged.objected > unchanged.unjudged.objected ||
    report.changes.some(({ after, objected }) => after === "allow" && objected > 0);
  const saved = toHundredths((report.reviews.before - report.reviews.after) / report.days);
  if (passesObjection || approved < FEWEST_APPROVALS || saved <= 0) return undefined;

  const calls = `${approved.toLocaleString("en")} reviewed calls of ${capability}`;
  const which = new Intl.ListFormat("en").format(words);
  const perDay = saved.toLocaleString(
    "en",
    saved < 10 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 0 },
  );
  const saving = `${perDay} ${perDay === "1" ? "review" : "reviews"} a day`;
  const finding = `All ${calls} with ${which} were approved unchanged: running these automatically saves ${saving}.`;
  const message = [finding, ...caveats].join(" ");
  return { capability, condition, message, approved, reviews_saved_per_day: saved, source: pawprint.source };
}

/** Tells of `work` as one of three equal stages. */
function stage<Result>(place: number, work: Progressing<Result>): Progressing<Result> {
  return retold(work, (share) => (place + share) / 3);
}

async function* run(trial: Trial): Progressing<SuggestionList> {
  const { file } = trial.inForce;
  const [candidates, passedOver] = yield* stage(0, findCandidates(trial));
  // A rule must be safe without the file, which can be loosened with no backtest.
  const alone = yield* stage(1, verify(trial, candidates));
  const sound = alone.filter((suggestion) => suggestion !== undefined);
  const withFile = file
    ? yield* stage(
        2,
        verify(
          trial,
          candidates.filter((_, place) => alone[place]),
          file,
        ),
      )
    : sound;
  const unsound = candidates.flatMap(({ capability }, place) =>
    alone[place]
      ? []
      : {
          capability,
          message: "In a backtest, its rule saves no reviews or may pass a call that a reviewer objected to.",
        },
  );
  const told = new Set(sound.map(({ capability }) => capability));
  return {
    items: withFile
      .filter((each) => each !== undefined)
      .sort((a, b) => b.reviews_saved_per_day - a.reviews_saved_per_day),
    next_cursor: null,
    held_by_file: sound.filter((_, place) => !withFile[place]),
    passed_over: [...unsound, ...passedOver].filter(
      ({ capability }) => !told.has(capability) && told.add(capability),
    ),
  };
}

export const [suggest, streamSuggestions] = trialOperations(run);
