import { negations, stopWords, wordRoot } from "../text/english.ts";
import { memoise } from "../text/memo.ts";
import { camelParts, characterPairs, letterRuns, scriptRuns, withoutAccents } from "../text/split.ts";
import { topicsOf } from "./topics.ts";
import { acts, everydayRoots, fillerRoots, synonyms, vagueRoots, type Act } from "./vocabulary.ts";

/** A word, or a pair of characters in a script without spaces. */
export interface Term {
  word: string;
  /** The same for all forms and synonyms of the word. */
  root: string;
  /** How much the word says about what is wanted, from 0 to 1. */
  weight: number;
  act: Act | undefined;
  topics: readonly number[];
  /** May stand before a request's verb. */
  filler: boolean;
  unspaced: boolean;
}

const VAGUE_WEIGHT = 0.2;
const EVERYDAY_WEIGHT = 0.5;
const VERB_WEIGHT = 0.7;
const ONLY_HIRAGANA = /^[\u3040-\u309f]+$/;

function isNumber(word: string): boolean {
  return /^\d+$/.test(word);
}

function wordWeight(word: string, root: string, act: Act | undefined): number {
  if (stopWords().has(word) || negations().has(word) || /^[a-z]$/.test(word)) return 0;
  if (vagueRoots().has(root) || act === "read" || act === "perform") return VAGUE_WEIGHT;
  if (everydayRoots().has(root)) return EVERYDAY_WEIGHT;
  return act ? VERB_WEIGHT : 1;
}

function wordTerm(word: string): Term {
  // The noun would share its stem with the verb `set`.
  const stem = wordRoot(/^settings?$/.test(word) ? "configuration" : word);
  const root = synonyms().get(stem) ?? stem;
  const act = acts().get(root);
  const weight = wordWeight(word, root, act);
  const filler = weight === 0 || fillerRoots().has(root);
  return { word, root, weight, act, topics: topicsOf(root), filler, unspaced: false };
}

function pairTerm(pair: string): Term {
  // Hiragana mostly spells particles and endings.
  const weight = ONLY_HIRAGANA.test(pair) ? VAGUE_WEIGHT : 1;
  return { word: pair, root: pair, weight, act: undefined, topics: [], filler: false, unspaced: true };
}

const runTerms = memoise((run): Term[] =>
  camelParts(run)
    .flatMap((part) => scriptRuns(withoutAccents(part)))
    .flatMap(({ text, unspaced }) => (unspaced ? characterPairs(text).map(pairTerm) : wordTerm(text))),
);

/** For normalised text. */
export function textTerms(text: string): Term[] {
  const terms: Term[] = [];
  for (const run of letterRuns(text)) {
    // Numbers are ids and amounts: always new, they would only churn the cache.
    if (isNumber(run))
      terms.push({
        word: run,
        root: run,
        weight: 0,
        act: undefined,
        topics: [],
        filler: true,
        unspaced: false,
      });
    else for (const term of runTerms(run)) terms.push(term);
  }
  return terms;
}

/** The one word that two neighbours may also be written as: `look up`, `Git Hub`. */
export function joinedTerm(first: Term, second: Term): Term | undefined {
  if (first.unspaced || second.unspaced || first.weight === 0 || isNumber(second.word)) return undefined;
  return runTerms(first.word + second.word)[0];
}

export function joinedTerms(terms: Term[]): Term[] {
  const joined: Term[] = [];
  for (let index = 1; index < terms.length; index++) {
    const term = joinedTerm(terms[index - 1] as Term, terms[index] as Term);
    if (term) joined.push(term);
  }
  return joined;
}
