import { Trial, type Question, type Verdict } from "@/sdk/src/core/gate/trial.ts";
import { PawprintError, type Problem } from "@/sdk/src/core/pawprint/errors.ts";
import { lintPawprint, type LintWarning } from "@/sdk/src/core/pawprint/lint.ts";
import { parsePawprint } from "@/sdk/src/core/pawprint/parse.ts";
import type { Pawprint } from "@/sdk/src/core/pawprint/pawprint.ts";
import { NEWLINE } from "./newline.ts";
import { whereFileIsStricter, type Overruled } from "./stricter-file.ts";

// What the editor and the API say about a text that is not published yet. It all runs in a browser too.

export interface Findings {
  errors: Problem[];
  warnings: LintWarning[];
  overruled: Overruled[];
}

/** The Pawprint comes back only if it could be published for this agent. */
export function examine(source: string, agent: string, file?: Pawprint): Findings & { pawprint?: Pawprint } {
  const invalid = (errors: Problem[]): Findings => ({ errors, warnings: [], overruled: [] });
  let pawprint: Pawprint;
  try {
    pawprint = parsePawprint(source);
  } catch (error) {
    if (error instanceof PawprintError) return invalid(error.problems);
    throw error;
  }
  if (pawprint.id !== agent) {
    const message = `The id is "${pawprint.id}", but this is the Pawprint of "${agent}".`;
    const line = Math.max(source.split(NEWLINE).findIndex((text) => /^\W*id\W*:/.test(text)) + 1, 1);
    return invalid([{ line, column: 1, message, suggestion: `Write id: ${JSON.stringify(agent)}.` }]);
  }
  const overruled = file ? whereFileIsStricter(pawprint, file) : [];
  return { pawprint, errors: [], warnings: lintPawprint(pawprint), overruled };
}

export interface Tried {
  /** By the text alone. */
  verdict: Verdict;
  /** By the text and the agent's file together, as the agent would be answered. */
  with_file?: Verdict;
}

export function tryCall(question: Question, published: Pawprint, file?: Pawprint): Tried {
  const asked = { ...question, at: question.at ?? Date.now() };
  return {
    verdict: new Trial({ published }).decide(asked),
    with_file: file && new Trial({ published, file }).decide(asked),
  };
}
