import { PREFIX_LENGTH, type Catalog, type Entry } from "./catalog.ts";
import { fitOf, mentions, type Fit } from "./fit.ts";
import type { Goal } from "./goal.ts";
import type { Term } from "./terms.ts";

export interface Ranked {
  entry: Entry;
  fit: Fit;
  /** How much speaks for the route, whatever else is on offer. From 0 up. */
  evidence: number;
  /** The same, with words that other routes share counting for less. It gives the order. */
  distinction: number;
  /** Whether it is a bare phrase, such as `provide legal advice`, whose whole subject the goal has. */
  touchedOn: boolean;
}

const TOPIC_LIKENESS = 0.5;
const NO_TOPIC_WEIGHT = 0.8;
const WHOLE_NAME_GAIN = 0.7;
const SAME_ACT_GAIN = 1.4;
const DOUBT_FACTOR = 0.3;
/** A lone route has no rival to take the goals that are merely on its subject. */
const LONE_ROUTE_FACTOR = 0.4;
/** The least evidence for a route whose whole name the goal asks for, however long the goal. */
const NAMED_EVIDENCE = 2;

/** Whether two roots differ only by an ending. */
function areRelated(a: string, b: string): boolean {
  let shared = 0;
  while (shared < a.length && a[shared] === b[shared]) shared++;
  const shorter = Math.min(a.length, b.length);
  return shared >= 6 || (shared === shorter && (shared >= 5 || Math.max(a.length, b.length) - shared <= 2));
}

function raised(
  strengths: Map<Entry, number> | undefined,
  entry: Entry,
  strength: number,
): Map<Entry, number> {
  return (strengths ?? new Map<Entry, number>()).set(entry, Math.max(strengths?.get(entry) ?? 0, strength));
}

/** How strongly the word speaks for each route that has it or, loosely, a relative or a word on its topic. */
function strengthsOf(term: Term, catalog: Catalog, loosely: boolean): Map<Entry, number> | undefined {
  let strengths: Map<Entry, number> | undefined;
  const roots = (loosely && catalog.byPrefix.get(term.root.slice(0, PREFIX_LENGTH))) || [term.root];
  for (const root of roots) {
    if (root !== term.root && !areRelated(root, term.root)) continue;
    for (const entry of catalog.byRoot.get(root) ?? [])
      strengths = raised(strengths, entry, entry.strengths.get(root) ?? 0);
  }
  if (!loosely) return strengths;
  for (const topic of term.topics) {
    for (const [entry, strength] of catalog.byTopic.get(topic) ?? [])
      strengths = raised(strengths, entry, TOPIC_LIKENESS * strength);
  }
  return strengths;
}

/** A word with a topic surely names a subject; any other may be a name or a turn of phrase. */
function importance({ weight, topics }: Term): number {
  return weight === 1 && topics.length === 0 ? NO_TOPIC_WEIGHT : weight;
}

interface Overlap {
  all: number;
  distinct: number;
}

function overlaps(goal: Goal, catalog: Catalog): Map<Entry, Overlap> {
  const sums = new Map<Entry, Overlap>();
  const add = (term: Term, loosely: boolean): void => {
    const strengths = strengthsOf(term, catalog, loosely);
    strengths?.forEach((strength, entry) => {
      let sum = sums.get(entry);
      if (!sum) sums.set(entry, (sum = { all: 0, distinct: 0 }));
      sum.all += importance(term) * strength;
      sum.distinct += (importance(term) * strength) / strengths.size;
    });
  };
  for (const term of goal.wanted.values()) add(term, true);
  for (const term of goal.joined) if (!goal.wanted.has(term.root)) add(term, false);
  return sums;
}

/** The share of the name that the goal has, from 0 to 1. */
function nameCoverage(goal: Goal, entry: Entry): number {
  let total = 0;
  let covered = 0;
  for (const word of entry.words) {
    total += word.weight;
    if (mentions(goal, word) || (word.act && goal.acts.has(word.act))) covered += word.weight;
  }
  return total === 0 ? 0 : covered / total;
}

function sharesAct(goal: Goal, { verb, opening }: Entry): boolean {
  return (!!verb?.act && goal.acts.has(verb.act)) || (!!opening && goal.acts.has(opening));
}

/** The routes that share a word or a topic with the goal and that it doesn't refuse, best first. */
export function rank(goal: Goal, catalog: Catalog): Ranked[] {
  let goalWeight = 0;
  for (const term of goal.wanted.values()) goalWeight += importance(term);
  // A long goal shares more words by chance.
  const scale = (catalog.size === 1 ? LONE_ROUTE_FACTOR : 1) / Math.max(1, goalWeight) ** 0.3;

  const ranked: Ranked[] = [];
  let anyCalledFor = false;
  overlaps(goal, catalog).forEach(({ all, distinct }, entry) => {
    const fit = fitOf(goal, entry);
    if (fit === "refused") return;
    const coverage = nameCoverage(goal, entry);
    const gain = (1 + WHOLE_NAME_GAIN * coverage) * (sharesAct(goal, entry) ? SAME_ACT_GAIN : 1);
    // A bare name has few words to share, and has passed stricter rules instead.
    const named = entry.described
      ? fit === "asked" && coverage > 0.8 && entry.objects.length > 0
      : fit !== "doubtful" && coverage >= 0.5;
    anyCalledFor ||= named || fit === "asked";
    const doubt = fit === "doubtful" ? DOUBT_FACTOR : 1;
    const evidence = Math.max(all * gain * scale * doubt, named ? NAMED_EVIDENCE : 0);
    // A name of weak words, such as `search`, still stands out when it is the goal's own verb.
    const spelledOut = !entry.described && fit === "asked" && coverage === 1;
    const { described, objects } = entry;
    const touchedOn = !described && objects.length > 1 && objects.every((word) => mentions(goal, word));
    ranked.push({
      entry,
      fit,
      evidence,
      touchedOn,
      distinction: Math.max(distinct, spelledOut ? 1 : 0) * gain,
    });
  });
  // A doubtful route gives way only to one that the goal calls for. Against a mere guess, it is a full rival.
  for (const route of ranked) if (anyCalledFor && route.fit === "doubtful") route.distinction *= DOUBT_FACTOR;
  return ranked.sort((a, b) => b.distinction - a.distinction || (a.entry.name < b.entry.name ? -1 : 1));
}
