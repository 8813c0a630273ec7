import {
  camelParts,
  characterPairs,
  isAscii,
  letterRuns,
  normalise,
  scriptRuns,
  withoutAccents,
} from "./split.ts";

const LONGEST_TERM = 64;
const EMOJI = /\p{Regional_Indicator}{2}|\p{Extended_Pictographic}/gu;

function term(word: string): string {
  const bare = withoutAccents(word);
  if (bare.length <= LONGEST_TERM) return bare;
  const cut = bare.slice(0, LONGEST_TERM);
  return cut.isWellFormed() ? cut : cut.slice(0, -1);
}

function addWord(word: string, into: Set<string>): void {
  const lower = word.toLowerCase();
  into.add(term(lower));
  if (lower !== word) for (const part of camelParts(word)) into.add(term(part));
}

/** Adds the terms under which a text can be found. */
export function indexTerms(text: string, into: Set<string>): void {
  if (isAscii(text)) {
    for (const word of letterRuns(text)) addWord(word, into);
    return;
  }
  for (const run of letterRuns(normalise(text)).flatMap(scriptRuns)) {
    if (!run.unspaced) addWord(run.text, into);
    else for (const unit of [...run.text, ...characterPairs(run.text)]) into.add(unit);
  }
  for (const emoji of text.match(EMOJI) ?? []) into.add(emoji);
  into.delete("");
}

/** The terms that a text must all have to match the query. None when the query is only punctuation. */
export function queryTerms(text: string): string[] {
  // A query's words stay whole: split, `GitHub` would not find `github`.
  const words = letterRuns(normalise(text))
    .flatMap(scriptRuns)
    .flatMap((run) => (run.unspaced ? characterPairs(run.text) : term(run.text.toLowerCase())));
  return [...new Set([...words, ...(text.match(EMOJI) ?? [])])].filter((word) => word !== "");
}
