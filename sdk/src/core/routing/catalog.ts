import { withoutContractions } from "../text/english.ts";
import { normalise } from "../text/split.ts";
import type { Route } from "./router.ts";
import { joinedTerms, textTerms, type Term } from "./terms.ts";
import { topicsOf } from "./topics.ts";
import { verbSynonyms, type Act } from "./vocabulary.ts";

export interface Entry {
  name: string;
  /** The name's meaningful words. */
  words: Term[];
  /** The word of the name that says what is done, and those that say to what. */
  verb: Term | undefined;
  objects: Term[];
  /** How strongly each root of the name and the description speaks for this route, from 0 to 1. */
  strengths: Map<string, number>;
  /** What the verbs of the name and the description do. */
  acts: Set<Act>;
  /** What the description's opening verb does. */
  opening: Act | undefined;
  /** Whether the name says that the route changes something. */
  writes: boolean;
  described: boolean;
}

export interface Catalog {
  size: number;
  byRoot: Map<string, Entry[]>;
  /** Roots by their first letters, to find relatives that stemming misses: `finance`, `financial`. */
  byPrefix: Map<string, string[]>;
  /** The routes on each topic, each with the strength of its strongest word on it. */
  byTopic: Map<number, Map<Entry, number>>;
  /** By their words joined, for a goal that is just a name. */
  byName: Map<string, Entry[]>;
}

export const PREFIX_LENGTH = 4;
const DESCRIPTION_STRENGTH = 0.55;
const USUAL_DESCRIPTION_WORDS = 12;
const REPEAT_GAIN = 1.5;
const NAMESPACE_END = /[./:]|__|_(?=[A-Z][a-z]+[A-Z])/;
const NO_OBJECT = ["tool", "api", "plugin", "skill", "function"];

function meaningful(text: string): Term[] {
  const terms = textTerms(withoutContractions(normalise(text)));
  return terms.filter(({ weight }) => weight > 0);
}

export function spelling(text: string): string {
  return normalise(text)
    .toLowerCase()
    .replace(/[\s_.:/-]+/g, "");
}

/** In `stripe.refund_charge` and `Stripe_RefundCharge`, only the last part says what is done. */
function grammar(name: string, words: Term[], firstDescribed?: Term): Pick<Entry, "verb" | "objects"> {
  const lastPart = meaningful(name.split(NAMESPACE_END).at(-1) ?? "");
  const own = lastPart.length > 0 ? lastPart : words;
  const confirmed = own[0]?.word === firstDescribed?.word ? own[0] : undefined;
  const verb = confirmed ?? own.find(({ act }) => act) ?? own.find(({ filler }) => !filler) ?? own[0];
  if (!verb || verb.unspaced) return { verb: undefined, objects: words };
  const after = own.slice(own.indexOf(verb) + 1);
  if (after.length > 0) return { verb, objects: after };
  // `customer.delete` has its object first; `safe_reply` and `stripe.refund` have none.
  return { verb, objects: verb.act ? words.filter((word) => word.root !== verb.root && !word.filler) : [] };
}

/** A description says first what the route is for, and the longer it is, the more words match by chance. */
function descriptionStrengths(terms: Term[]): Map<string, number> {
  const strengths = new Map<string, number>();
  const base = DESCRIPTION_STRENGTH / Math.max(1, terms.length / USUAL_DESCRIPTION_WORDS) ** 0.3;
  terms.forEach(({ root }, position) => {
    const earlier = strengths.get(root);
    strengths.set(root, Math.min(1, earlier ? earlier * REPEAT_GAIN : base * (1 + 2 / (4 + position))));
  });
  return strengths;
}

function writes(verb: Term | undefined, objects: Term[], firstDescribed: Term | undefined): boolean {
  // In `BookingTool`, the verb has no real object and is a noun.
  if (!verb || !objects.some(({ word }) => !NO_OBJECT.includes(word))) return false;
  // An unknown word is surely a verb where the description opens with it too.
  return verb.act ? verb.act !== "read" && verb.act !== "calculate" : verb.word === firstDescribed?.word;
}

function entryOf({ name, description = "" }: Route): Entry {
  const nameTerms = textTerms(normalise(name));
  const words = nameTerms.filter(({ weight }) => weight > 0);
  const described = meaningful(description);
  const strengths = descriptionStrengths(described);
  for (const { root } of [...words, ...joinedTerms(nameTerms)]) strengths.set(root, 1);
  const { verb, objects } = grammar(name, words, described[0]);
  for (const root of verbSynonyms(verb?.act))
    if (!strengths.has(root)) strengths.set(root, DESCRIPTION_STRENGTH);
  const acts = new Set([verb, ...described].flatMap((term) => term?.act ?? []));
  const opening = described.slice(0, 4).find(({ act }) => act && act !== "perform")?.act;
  return {
    name,
    words,
    verb,
    objects,
    strengths,
    acts,
    opening,
    writes: writes(verb, objects, described[0]),
    described: described.length > 0,
  };
}

function append<T>(lists: Map<string, T[]>, key: string, item: T): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** One route for each name, with all of its descriptions, in an order that doesn't depend on the given one. */
function distinct(routes: readonly Route[]): Route[] {
  const descriptions = new Map<string, string[]>();
  for (const { name, description = "" } of routes) append(descriptions, name, description);
  return [...descriptions.keys()]
    .sort()
    .map((name) => ({ name, description: [...new Set(descriptions.get(name))].sort().join("\n") }));
}

function addTopics(entry: Entry, byTopic: Catalog["byTopic"]): void {
  for (const [root, strength] of entry.strengths) {
    for (const topic of topicsOf(root)) {
      const entries = byTopic.get(topic) ?? new Map<Entry, number>();
      byTopic.set(topic, entries.set(entry, Math.max(entries.get(entry) ?? 0, strength)));
    }
  }
}

export function buildCatalog(routes: readonly Route[]): Catalog {
  const entries = distinct(routes).map(entryOf);
  const catalog: Catalog = {
    size: entries.length,
    byRoot: new Map(),
    byPrefix: new Map(),
    byTopic: new Map(),
    byName: new Map(),
  };
  for (const entry of entries) {
    if (spelling(entry.name)) append(catalog.byName, spelling(entry.name), entry);
    for (const root of entry.strengths.keys()) append(catalog.byRoot, root, entry);
    addTopics(entry, catalog.byTopic);
  }
  for (const root of catalog.byRoot.keys()) {
    if (root.length >= PREFIX_LENGTH) append(catalog.byPrefix, root.slice(0, PREFIX_LENGTH), root);
  }
  return catalog;
}
