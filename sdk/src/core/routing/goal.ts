import { negations, withoutContractions } from "../text/english.ts";
import { wordSet } from "../text/memo.ts";
import { normalise } from "../text/split.ts";
import { continuesNegation, isDeniedAfterwards, mayNegate, withPlainNegations } from "./negation.ts";
import { joinedTerm, joinedTerms, textTerms, type Term } from "./terms.ts";
import { enquiryRoots, type Act } from "./vocabulary.ts";

/** The first meaningful word of a clause, which in a request is the verb. */
export interface Lead {
  verb: Term;
  /** The article or its like that follows, which shows that the word is no noun: "order a pizza". */
  article: string | undefined;
  /** The next meaningful word, where no preposition comes between. */
  object?: Term;
}

/** What a goal asks for, and what it rules out. */
export interface Goal {
  /** By root. */
  wanted: Map<string, Term>;
  /** Neighbouring words as one, in case a name writes them so. */
  joined: Term[];
  leads: Lead[];
  /** What the leads do. A question reads. */
  acts: Set<Act>;
  /** The first meaningful word after each negation. */
  refused: Term[];
  /** Every root within reach of a negation. */
  negated: Set<string>;
  /** `history` is a part of `customer` in "the customer's history" and "the history of the customer". */
  parts: { part: Term; whole: Term }[];
}

/** A request is in a goal's first lines; the rest is material, and would only cost time. */
const LONGEST_GOAL = 4000;
const CLAUSE_END = /([.!?:](?!\w)|[,;\n。、]| [-–—] |\b(?:but|then|because|and|or|so)\b)/i;
const POSSESSIVE = /\b(?<whole>[a-z]+)(?: #?\d+)?(?:['’]s|(?<=s)['’]) (?<part>[a-z]+)/gi;
const PARTITIVE = /\b(?<part>[a-z]+) (?:of|from) (?:(?:the|this|that|my|our|their|an?) )?(?<whole>[a-z]+)/gi;

const questionWords = wordSet("what which who whom whose when where why how");
const questionOpeners = wordSet("is are was were does did has");
const determiners = wordSet("a an the my our your his her their its this that these those all");

function readWanted(terms: Term[], goal: Goal): void {
  for (const term of terms) if (term.weight > 0) goal.wanted.set(term.root, term);
  goal.joined.push(...joinedTerms(terms));
}

function isModifier({ word, filler, weight }: Term): boolean {
  return determiners().has(word) || (filler && weight > 0);
}

function readLead(terms: Term[], goal: Goal): void {
  const at = terms.findIndex(({ filler, word }) => !filler || questionWords().has(word));
  const verb = terms[at];
  if (!verb) return;
  if (questionWords().has(verb.word) || questionOpeners().has(terms[0]?.word ?? ""))
    return void goal.acts.add("read");
  // "an issue" is a thing, not something to do.
  if (determiners().has(terms[at - 1]?.word ?? "")) return;
  const next = terms[at + 1];
  const act = verb.act ?? (next && joinedTerm(verb, next)?.act);
  // "refund status" is a thing too.
  if (!act && next && enquiryRoots().has(next.root)) return void goal.acts.add("read");
  if (act) goal.acts.add(act);
  goal.leads.push({
    verb,
    article: next && determiners().has(next.word) ? next.word.replace(/^an$/, "a") : undefined,
    object: terms.find((term, index) => index > at && !isModifier(term)),
  });
}

function readNegated(terms: Term[], goal: Goal): void {
  for (const { root, weight } of terms) if (weight > 0) goal.negated.add(root);
  const first = terms.find(({ filler, act }) => !filler && act !== "perform");
  if (first) goal.refused.push(first);
}

function readParts(text: string): Goal["parts"] {
  return [POSSESSIVE, PARTITIVE].flatMap((pattern) =>
    [...text.matchAll(pattern)].flatMap(({ groups }) => {
      const [part, whole] = [groups?.part, groups?.whole].map((word = "") => textTerms(word).at(-1));
      return part && whole && !part.filler && !part.act && part.word !== "rid" ? [{ part, whole }] : [];
    }),
  );
}

export function readGoal(objective: string): Goal {
  const written = normalise(objective.slice(0, LONGEST_GOAL));
  const goal: Goal = {
    wanted: new Map(),
    joined: [],
    leads: [],
    acts: new Set(),
    refused: [],
    negated: new Set(),
    parts: readParts(written),
  };
  const text = withoutContractions(written);
  const negatable = mayNegate(text);
  // Clauses, with what ends each between them.
  const parts = text.split(CLAUSE_END);
  let negating = false;
  let quoting = false;
  for (let index = 0; index < parts.length; index += 2) {
    const clause = parts[index] as string;
    const terms = textTerms(negatable ? withPlainNegations(clause) : clause);
    const continues: boolean = negating && continuesNegation(parts, index, terms[0]);
    const wholly: boolean = continues || (negatable && isDeniedAfterwards(clause));
    const negationAt: number = wholly ? 0 : terms.findIndex(({ word }) => negations().has(word));
    negating = negationAt !== -1;
    if (negating) readNegated(terms.slice(negationAt), goal);
    const wanted = negating ? terms.slice(0, negationAt) : terms;
    readWanted(wanted, goal);
    if (!quoting) readLead(wanted, goal);
    // In "reply: refund requested", what follows the colon is the reply.
    quoting ||= parts[index + 1] === ":" && goal.acts.size > 0;
  }
  if (goal.acts.size === 0 && [...goal.wanted.keys()].some((root) => enquiryRoots().has(root)))
    goal.acts.add("read");
  return goal;
}
