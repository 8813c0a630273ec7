// What a search can only be told by looking at the receipts.
import type { ProjectScope } from "@/lib/access/scope.ts";
import { didYouMean, nearest } from "@/sdk/src/core/pawprint/suggest.ts";
import { splitPath } from "./index/keys.ts";
import type { Condition } from "./index/match.ts";
import { knownPaths, knownValues } from "./known-values.ts";
import { filterCondition, hasField, invalid, namesPerson, wordsCondition } from "./language/conditions.ts";
import { filterNamed, FILTERS, isFieldPath } from "./language/filters.ts";
import { parseQuery, type Query } from "./language/parse-query.ts";
import type { Part, Value } from "./language/syntax.ts";
import { findMatches, withSearch, type Search } from "./search.ts";

async function anyMatches(search: Search, condition: Condition): Promise<boolean> {
  for await (const { found } of findMatches(search, condition, 2)) if (found.length > 0) return true;
  return false;
}

/** For filters that take no time. */
function alone(name: string, value: Value): Condition {
  return filterCondition(
    { name, isNegated: false, operator: ":", values: [value], written: "" },
    { now: 0, zone: "UTC" },
  );
}

function suggestion(given: string, known: string[]): string {
  const near =
    nearest(given, known) ?? known.find((value) => value.toLowerCase().includes(given.toLowerCase()));
  return near === undefined ? "" : ` ${didYouMean(near)}`;
}

export function readQuery({ user }: ProjectScope, { q, tz }: { q: string; tz: string }): Query {
  return parseQuery(q, { now: Date.now(), zone: tz }, user.email);
}

/** Refuses a reviewer who is neither a member nor named by any receipt. */
export async function checkReviewers(scope: ProjectScope, { parts }: Query): Promise<void> {
  const named = parts.flatMap(({ name, values }) => (name === "reviewer" ? values : []));
  if (named.length === 0) return;
  const { platform, organisationId } = scope;
  const members = await platform.db.prisma.user.findMany({
    where: { membership: { organisationId } },
    select: { email: true },
  });
  for (const value of named) {
    if (value.isPrefix || members.some(({ email }) => namesPerson(value.text, email))) continue;
    const known = await withSearch(scope, async (search) =>
      (await anyMatches(search, alone("reviewer", value))) ? undefined : knownValues(search, "reviewer"),
    );
    if (!known) continue;
    const near = suggestion(value.text, [...known, ...known.map((email) => email.replace(/[@.].*/, ""))]);
    invalid(`There is no reviewer ${value.text}.${near || " Give their email address, or its first word."}`);
  }
}

/** For a search that found nothing: a name or a field in it that no receipt has at all. */
export async function explainNothing(search: Search, { parts }: Query): Promise<string | undefined> {
  for (const part of parts) {
    if (part.isNegated) continue;
    const hint = await (part.name === undefined ? explainWords : explainPart)(search, part);
    if (hint) return hint;
  }
  return undefined;
}

/** `LANG=C` is text, and so is a filter that was mistyped in the same way. */
async function explainWords(search: Search, { values: [value] }: Part): Promise<string | undefined> {
  const [text, name, rest] = /^([\w.-]*)(?:=+|[:;](?!\/\/))(.+)/.exec(value?.text ?? "") ?? [];
  const condition = text && value && !value.isQuoted && wordsCondition(value);
  if (!condition || (await anyMatches(search, condition))) return undefined;
  const near = name && nearest(name, Object.keys(FILTERS));
  const advice = name
    ? `For an argument, write args.${name}:${rest}.`
    : "A filter has no space before its colon.";
  return `No receipt has the text ${text}. ${near ? didYouMean(`${near}:${rest}`) : advice}`;
}

async function explainPart(
  search: Search,
  { name = "", operator, values }: Part,
): Promise<string | undefined> {
  const kind = filterNamed(name);
  const paths = name === "has" ? values.map(({ text }) => text) : [name].filter(isFieldPath);
  for (const { field } of paths.map(splitPath)) {
    if (await anyMatches(search, hasField(field))) continue;
    const known = await knownPaths(search, field.replace(/\..*/s, ""));
    const sameEnd = known.find((path) => path.endsWith(field.slice(field.lastIndexOf("."))));
    const near = suggestion(field, known) || (sameEnd ? ` ${didYouMean(sameEnd)}` : "");
    return `No receipt has the field ${field}.${near}`;
  }
  if (operator !== ":" || !(isFieldPath(name) || (kind?.takes === "name" && !kind.values))) return undefined;
  for (const value of values) {
    if (value.isPrefix || (await anyMatches(search, alone(name, value)))) continue;
    const near = suggestion(value.text, await knownValues(search, splitPath(name).field));
    return `No receipt has ${name}:${value.text}.${near || " A filter takes the whole value, or its start and a *."}`;
  }
  return undefined;
}
