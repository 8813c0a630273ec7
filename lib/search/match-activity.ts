import type { ActivityView } from "@/lib/teams/activity.ts";
import type { Json } from "@/sdk/src/core/json.ts";
import { suggestFrom } from "@/sdk/src/core/pawprint/suggest.ts";
import { hasPhrase, readingsOf, tokensOf } from "@/sdk/src/core/text/search-terms.ts";
import { invalid } from "./language/conditions.ts";
import { splitQuery, type Part, type Value } from "./language/syntax.ts";
import { periodOf, type Clock } from "./language/times.ts";

type Test = (event: ActivityView) => boolean;

/** The texts in which each filter looks for its words. */
const TEXTS = new Map<string, (event: ActivityView) => string[]>([
  ["type", ({ type }) => [type]],
  ["actor", ({ actor }) => (actor ? [actor.name, actor.id] : [])],
  ["project", ({ project }) => (project ? [project.name, project.id] : [])],
]);
const TIME_FILTERS = ["after", "before", "on"];

function textsIn(value: Json): string[] {
  if (value === null) return [];
  return typeof value === "object" ? Object.values(value).flatMap(textsIn) : [String(value)];
}

function allTexts(event: ActivityView): string[] {
  return [...[...TEXTS.values()].flatMap((read) => read(event)), ...textsIn(event.data)];
}

/** A search of administrative events, written like one of receipts. Throws `invalid_query` if it is wrong. */
export function activityMatcher(query: string, zone: string): Test {
  const clock = { now: Date.now(), zone };
  const clauses = splitQuery(query).map(({ parts }) => parts.map((part) => partTest(part, clock)));
  return (event) => clauses.every((tests) => tests.some((test) => test(event)));
}

function partTest({ name, operator, values, isNegated }: Part, clock: Clock): Test {
  const known = [...TEXTS.keys(), ...TIME_FILTERS];
  if (name !== undefined && (!known.includes(name) || operator !== ":"))
    invalid(`Activity has no filter ${name}${operator} ${suggestFrom(name, known)}`);
  if (values.length === 0) invalid(`The filter ${name}: needs a value right after it, with no space.`);
  const tests = values.map((value): Test => {
    if (name === undefined || TEXTS.has(name)) return wordsTest(value, TEXTS.get(name ?? "") ?? allTexts);
    const { start, end } = periodOf(name, value.text, clock);
    return ({ at }) => Date.parse(at) >= start && Date.parse(at) < end;
  });
  return (event) => tests.some((test) => test(event)) !== isNegated;
}

function wordsTest({ text, isPrefix }: Value, textsOf: (event: ActivityView) => string[]): Test {
  const readings = readingsOf(text);
  if (readings.length === 0) invalid(`There is no word or number to search for in: ${text}`);
  return (event) => {
    const texts = textsOf(event).map(tokensOf);
    return readings.some((phrases) =>
      phrases.every((phrase) => texts.some((tokens) => hasPhrase(tokens, phrase, isPrefix))),
    );
  };
}
