import type { Condition } from "../index/match.ts";
import { all, any, filterCondition, invalid, wordsCondition } from "./conditions.ts";
import { filterNamed } from "./filters.ts";
import { splitQuery, type Clause, type Part } from "./syntax.ts";
import { periodOf, type Clock, type Period } from "./times.ts";

export interface Query {
  condition: Condition;
  parts: Part[];
  /** The times that a match can have. */
  period: Period;
}

/** Throws `invalid_query`, with the cause, for whatever it can't read. `me` is who `reviewer:me` stands for. */
export function parseQuery(query: string, clock: Clock, me: string): Query {
  const clauses = splitQuery(query);
  const parts = clauses.flatMap((clause) => clause.parts);
  refuseBrackets(clauses);
  for (const { name, values } of parts)
    for (const value of values) if (name === "reviewer" && value.text === "me") value.text = me;

  const period = { start: -Infinity, end: Infinity };
  const conditions: Condition[] = [];
  const either = new Map<string, Condition[]>();
  for (const clause of clauses) {
    const found = clause.parts.flatMap((part) => partCondition(part, clock) ?? []);
    if (found.length === 0) continue;
    const { name = "", values } = requiredPart(clause) ?? {};
    const kind = filterNamed(name);
    if (kind?.single) either.set(name, [...(either.get(name) ?? []), ...found]);
    // Time goes first: it rules out whole segments unread.
    else if (kind?.takes === "time") conditions.unshift(any(found));
    else conditions.push(any(found));
    if (kind?.takes === "time" && values?.length === 1) {
      const { start, end } = periodOf(name, values[0]?.text ?? "", clock);
      [period.start, period.end] = [Math.max(period.start, start), Math.min(period.end, end)];
    }
  }

  const words = parts.filter(({ name }) => name === undefined);
  if (words.length > 0 && words.every((part) => !partCondition(part, clock)))
    invalid(`There is no word or number to search for in: ${words.map(({ written }) => written).join(" ")}`);
  if (period.start >= period.end)
    invalid("No time is left between after: and before:. after: is the start, and includes its own day.");
  return { condition: all([...conditions, ...[...either.values()].map(any)]), parts, period };
}

/** The clause's only part, unless it is negated. */
function requiredPart({ parts: [part, other] }: Clause): Part | undefined {
  return other || part?.isNegated ? undefined : part;
}

function partCondition(part: Part, clock: Clock): Condition | undefined {
  const { name, values, isNegated } = part;
  const condition =
    name === undefined ? values[0] && wordsCondition(values[0]) : filterCondition({ ...part, name }, clock);
  return condition && isNegated ? { kind: "not", of: condition } : condition;
}

/** Read as punctuation, they would change the meaning unnoticed. */
function refuseBrackets(clauses: Clause[]): void {
  for (const { parts } of clauses) {
    const inside = /^\(+(.*)/s.exec(parts[0]?.written ?? "")?.[1];
    if (inside === undefined) continue;
    if (parts.length > 1 || splitQuery(inside)[0]?.parts[0]?.name !== undefined)
      invalid("A search has no brackets. OR joins its two neighbours, and everything else must hold too.");
  }
}
