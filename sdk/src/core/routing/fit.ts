// Shared words show what a goal is about. These rules ask whether it wants done what the route does.
import type { Entry } from "./catalog.ts";
import type { Goal, Lead } from "./goal.ts";
import type { Term } from "./terms.ts";
import type { Act } from "./vocabulary.ts";

/**
 * - `asked`: the goal has the name's verb as its own verb, and the name's object.
 * - `open`: nothing speaks against the route.
 * - `unsaid`: the route writes, and the goal has its subject but not its deed. A full rival, but never chosen.
 * - `doubtful`: the goal seems to want something else done. Listed as near, and never chosen.
 * - `refused`: the goal says not to do it.
 */
export type Fit = "asked" | "open" | "unsaid" | "doubtful" | "refused";

/** A wrong guess at one of these does harm, so the goal must say it. */
const DRASTIC: readonly Act[] = ["delete", "cancel", "stop", "restart", "disable", "approve", "reject"];
/** Verbs that can stand for "issue" or "make", and the reverse. */
const PRODUCING: readonly Act[] = ["perform", "create", "send", "start", "book", "buy"];

/** So many, and a description fits even though the goal has other words for the deed. */
const MANY_SHARED_WORDS = 3;

function isSameVerb(a: Term, b: Term): boolean {
  return a.root === b.root || (a.act !== undefined && a.act === b.act);
}

export function mentions(goal: Goal, { root }: Term): boolean {
  return goal.wanted.has(root) || goal.joined.some((term) => term.root === root);
}

/** The words that stand for the deed: `refund` in `issue_refund`, `delete` in `delete_customer`. */
function deedWords({ verb, objects }: Entry): Term[] {
  return !verb || verb.act === "perform" ? objects : [verb];
}

function isRefused(goal: Goal, entry: Entry): boolean {
  if (goal.negated.size === 0) return false;
  const deed = deedWords(entry);
  if (deed.length > 0 && deed.every(({ root }) => goal.negated.has(root)) && entry.verb?.act !== "read")
    return true;
  // "I can't find my order, look it up" doesn't forbid looking.
  if (entry.verb?.act === "read" && goal.acts.has("read")) return false;
  return goal.refused.some((refused) => deed.some((word) => isSameVerb(word, refused)));
}

function hasObject(goal: Goal, { verb, objects }: Entry): boolean {
  const present = objects.filter((object) => mentions(goal, object)).length;
  // Two neighbouring pairs of characters overlap, so half of them may be less than half of the name.
  return verb ? present * 2 >= objects.length : present * 2 > objects.length;
}

/** In "get a refund" and "send a reply", the object is the deed. */
function isLightVerb({ verb, article }: Lead): boolean {
  return article === "a" && (verb.word === "get" || (verb.act !== undefined && PRODUCING.includes(verb.act)));
}

function leadsWithVerb(goal: Goal, entry: Entry): boolean {
  const { verb } = entry;
  if (!verb) return false;
  if (verb.act && goal.acts.has(verb.act)) return true;
  // "Email the customer" asks for `send_email`.
  const producing = verb.act !== undefined && PRODUCING.includes(verb.act);
  return goal.leads.some((lead) => {
    if (isLightVerb(lead) && deedWords(entry).some(({ root }) => root === lead.object?.root)) return true;
    const words = producing && lead.article ? entry.objects : deedWords(entry);
    return words.some(({ root }) => root === lead.verb.root);
  });
}

/** "The customer wants to cancel" has the verb; "the order was cancelled" only reports it. */
function hasVerbElsewhere(goal: Goal, entry: Entry): boolean {
  if (!entry.verb || (entry.verb.act === "perform" && entry.objects.length > 0)) return true;
  const { verb } = entry;
  return [...goal.wanted.values(), ...goal.joined].some(
    (term) => isSameVerb(term, verb) && !/[^e]ed$/.test(term.word),
  );
}

function wantsAnotherAct(goal: Goal, { verb }: Entry): boolean {
  const own = verb?.act ?? "perform";
  if (goal.acts.size === 0 || goal.acts.has("perform")) return false;
  return !(PRODUCING.includes(own) && PRODUCING.some((act) => goal.acts.has(act)));
}

/** To `lookup_order`, the verbs of "ship order 123" and of "order a pizza" are both foreign. */
function hasForeignVerb(goal: Goal, entry: Entry): boolean {
  // The first word of `photo_gallery` may be no verb, and then no verb is foreign to it.
  if (entry.described && !entry.verb?.act && !entry.writes) return false;
  const isObject = (term?: Term): boolean => entry.objects.some(({ root }) => root === term?.root);
  return goal.leads.some(({ verb, article, object }) => {
    if (verb.act === "perform" || verb.unspaced) return false;
    return entry.strengths.has(verb.root)
      ? !!article && !!entry.verb?.act && isObject(verb)
      : isObject(object);
  });
}

/** A description can cover a verb that the name lacks. Otherwise, a mismatch counts where either side writes. */
function conflictsWithDescription(goal: Goal, entry: Entry): boolean {
  const wanted = [...goal.acts];
  if (!wantsAnotherAct(goal, entry) || wanted.some((act) => act !== "read" && entry.acts.has(act)))
    return false;
  if (wanted.some((act) => DRASTIC.includes(act))) return true;
  return entry.writes || (entry.verb?.act !== undefined && wanted.includes("update"));
}

/** "My order is late" shares a word with "Refund an order", and asks for no refund. */
function lacksDeed(goal: Goal, entry: Entry): boolean {
  if (!entry.writes || deedWords(entry).some((word) => mentions(goal, word))) return false;
  const wanted = [...goal.wanted.values()];
  if (wanted.some(({ act }) => act && act !== "read" && act !== "perform" && entry.acts.has(act)))
    return false;
  return (
    wanted.filter(({ root, weight }) => weight === 1 && entry.strengths.has(root)).length < MANY_SHARED_WORDS
  );
}

/** "Delete the customer's history" must not delete the customer, unless the description speaks of a history. */
function wantsOnlyAPart(goal: Goal, { objects: [object, ...more], strengths }: Entry): boolean {
  if (more.length > 0) return false;
  return goal.parts.some(({ part, whole }) => whole.root === object?.root && !strengths.has(part.root));
}

export function fitOf(goal: Goal, entry: Entry): Fit {
  if (isRefused(goal, entry)) return "refused";
  const drastic = entry.verb?.act !== undefined && DRASTIC.includes(entry.verb.act);
  const isPartial = drastic && wantsOnlyAPart(goal, entry);
  if (leadsWithVerb(goal, entry)) {
    if (hasObject(goal, entry)) return isPartial ? "unsaid" : "asked";
    return entry.described && !drastic ? "open" : "doubtful";
  }
  if (hasForeignVerb(goal, entry)) return "doubtful";
  if (entry.described && !drastic) {
    if (conflictsWithDescription(goal, entry)) return "doubtful";
    return lacksDeed(goal, entry) ? "unsaid" : "open";
  }
  const hasName = hasVerbElsewhere(goal, entry) && hasObject(goal, entry);
  return hasName && !isPartial && !wantsAnotherAct(goal, entry) ? "open" : "doubtful";
}
