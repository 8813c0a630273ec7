import { buildCatalog, spelling, type Catalog, type Entry } from "./catalog.ts";
import { readGoal } from "./goal.ts";
import { rank, type Ranked } from "./ranking.ts";
import type { Candidate, Route, Router, Routing } from "./router.ts";

export interface HeuristicOptions {
  /** The score that the best capability needs, from 0 to 1. Higher abstains more. Default 0.38. */
  minScore?: number;
  /** How far the best must be ahead of the next, as a share of its own standing, from 0 to 1. Default 0.15. */
  minLead?: number;
}

const MOST_CANDIDATES = 5;
const LONGEST_NAME = 200;

const catalogs = new WeakMap<readonly Route[], Catalog>();

function fraction(name: string, value: number): number {
  if (typeof value === "number" && value >= 0 && value <= 1) return value;
  throw new RangeError(`HeuristicPolicy: ${name} must be a number from 0 to 1, not ${String(value)}.`);
}

/** The best route's score says how well it fits; each other's is lower by as much as it is behind. */
function candidatesOf(ranked: Ranked[]): Candidate[] {
  const [best] = ranked;
  if (!best) return [];
  const scale = best.evidence / (1 + best.evidence) / best.distinction;
  return ranked.slice(0, MOST_CANDIDATES).map(({ entry, distinction }) => ({
    capability: entry.name,
    score: Math.round(distinction * scale * 1000) / 1000,
  }));
}

function doSameThing(a: Entry, b: Entry): boolean {
  return (a.verb?.act ?? a.verb?.root) === (b.verb?.act ?? b.verb?.root);
}

/** Running one half of "look up the order and delete the customer" would report the whole as done. */
function asksForAnother(best: Ranked, other: Ranked): boolean {
  // "Reply with legal advice" is no mere reply, unless the chosen name is about the same thing.
  if (other.touchedOn && !best.touchedOn) return true;
  if (other.fit !== "asked" || doSameThing(best.entry, other.entry)) return false;
  return best.fit === "asked" || !other.entry.described;
}

/** Picks a capability by the words of its name and description, with no model and no network. */
export class HeuristicPolicy implements Router {
  readonly #minScore: number;
  readonly #minLead: number;

  constructor({ minScore = 0.38, minLead = 0.15 }: HeuristicOptions = {}) {
    this.#minScore = fraction("minScore", minScore);
    this.#minLead = fraction("minLead", minLead);
  }

  route(objective: string, routes: readonly Route[]): Routing {
    let catalog = catalogs.get(routes);
    if (!catalog) catalogs.set(routes, (catalog = buildCatalog(routes)));

    const spelled = objective.length <= LONGEST_NAME ? catalog.byName.get(spelling(objective)) : undefined;
    const named = spelled?.length === 1 ? spelled[0] : spelled?.find(({ name }) => name === objective);
    if (named) return { capability: named.name, candidates: [{ capability: named.name, score: 1 }] };

    const ranked = rank(readGoal(objective), catalog);
    const candidates = candidatesOf(ranked);
    const [best] = candidates;
    const sure = best && best.score >= this.#minScore && this.#standsOut(ranked);
    return { capability: sure ? best.capability : null, candidates };
  }

  #standsOut([best, ...others]: Ranked[]): boolean {
    if (!best || best.fit === "doubtful" || best.fit === "unsaid") return false;
    // A tie is never settled by the order of the alphabet.
    const clear = (others[0]?.distinction ?? 0) < best.distinction * (1 - this.#minLead);
    return clear && !others.some((other) => asksForAnother(best, other));
  }
}
