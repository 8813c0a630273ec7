import { astOf, conjunctsOf, implies } from "@/sdk/src/core/pawprint/lint/comparisons.ts";
import { DAY_MS, formatDuration } from "@/sdk/src/core/pawprint/duration.ts";
import type { BoundaryEntry, Limit, Pawprint, Written } from "@/sdk/src/core/pawprint/pawprint.ts";
import { nameKey } from "@/sdk/src/core/policy/names.ts";
import { Rulebook } from "@/sdk/src/core/policy/rulebook.ts";
import { callOf, namesIn, standingOf, type Standing } from "./board.ts";
import { conditionOf, isStricter, VERDICTS } from "./boundaries.ts";
import { demandsAsMuch } from "./schema-demands.ts";

/** Somewhere that the text is looser than the agent's file, and so changes nothing. */
export interface Overruled {
  capability?: string;
  message: string;
  /** In the text. */
  line?: number;
  file_line?: number;
}

const LEVELS = ["open", "standard", "protected", "confidential"];

/** It can't compare every pair of conditions, so it names a rule of the file unless the text surely has its like. */
export function whereFileIsStricter(text: Pawprint, file: Pawprint): Overruled[] {
  const [ours, theirs] = [new Rulebook(text, "published"), new Rulebook(file, "file")];
  const found = namesIn(text, file).flatMap((capability) => {
    const [own, filed] = [standingOf(ours, capability), standingOf(theirs, capability)];
    const line = (own.match?.entry ?? own.exceptions[0])?.line ?? text.defaultLine;
    const differences = [
      ...boundariesOf(own, filed, file),
      ...reviewsOf(callOf(capability), ours, theirs),
      ...expiriesOf(callOf(capability), ours, theirs),
      ...(own.loosest === "never" ? [] : inputOf(callOf(capability), ours, theirs)),
    ];
    return differences.map(({ what, file_line, own_line = line }) => ({
      capability,
      message: `In the agent's file, ${capability} ${what}.`,
      line: own_line,
      file_line,
    }));
  });
  return [...found, ...settingsOf(text, file), ...capsOf(text, file)];
}

interface Difference {
  what: string;
  file_line: number | undefined;
  /** Where that is not the line of its boundary. */
  own_line?: number;
}

function* boundariesOf(own: Standing, filed: Standing, file: Pawprint): Generator<Difference> {
  const looser = (standing: Standing): BoundaryEntry[] =>
    standing.exceptions.filter(({ boundary }) => isStricter(filed.boundary, boundary));
  const isMatched = (entry: BoundaryEntry): boolean =>
    looser(filed).some((other) => holdsWhenever(other.when, entry.when));
  if (isStricter(filed.boundary, own.boundary) || !looser(own).every(isMatched)) {
    const unless = looser(filed).map(conditionOf).join(" or ");
    const cause = filed.nearMiss ? " because of a likely typo" : filed.match ? "" : " by default";
    const what = VERDICTS[filed.boundary] + (unless ? ` unless ${unless}` : cause);
    yield { what, file_line: filed.nearMiss?.at.line ?? filed.match?.entry.line ?? file.defaultLine };
  }
  for (const entry of filed.exceptions) {
    if (!isStricter(entry.boundary, own.loosest) || !isStricter(entry.boundary, filed.boundary)) continue;
    const isKept = own.exceptions.some(
      (other) => !isStricter(entry.boundary, other.boundary) && holdsWhenever(other.when, entry.when),
    );
    if (isKept) continue;
    yield { what: `${VERDICTS[entry.boundary]} when ${conditionOf(entry)}`, file_line: entry.line };
  }
}

function* reviewsOf(capability: string, ours: Rulebook, theirs: Rulebook): Generator<Difference> {
  const own = ours.coverage(capability).matches.map(({ entry }) => entry);
  for (const { entry } of theirs.coverage(capability).matches) {
    const { approvals = 1, reviewers, when } = entry;
    if (approvals === 1 && !reviewers) continue;
    const asksAsMuch = (other: BoundaryEntry): boolean =>
      other.boundary === "never" ||
      ((other.approvals ?? 1) >= approvals &&
        (!reviewers || nameKey(other.reviewers ?? "") === nameKey(reviewers)));
    if (own.some((other) => asksAsMuch(other) && holdsWhenever(other.when, when))) continue;
    const people = `${approvals === 1 ? "an approval" : `${approvals} approvals`}${reviewers ? ` from ${reviewers}` : ""}`;
    yield { what: `needs ${people}${when ? ` when ${conditionOf(entry)}` : ""}`, file_line: entry.line };
  }
}

/** Where an entry sets an expiry. The Pawprints' own are among the settings. */
function* expiriesOf(capability: string, ours: Rulebook, theirs: Rulebook): Generator<Difference> {
  const asking = (book: Rulebook): BoundaryEntry[] =>
    book.coverage(capability).matches.flatMap(({ entry }) => (entry.boundary === "ask_first" ? entry : []));
  const [own, filed] = [asking(ours), asking(theirs)];
  for (const { when, expiresAfterMs } of [...own, ...filed]) {
    if (expiresAfterMs === undefined) continue;
    const [ownFirst, filedFirst] = [own, filed].map(
      (entries) =>
        entries
          .filter((entry) => holdsWhenever(entry.when, when))
          .sort((a, b) => (a.expiresAfterMs ?? Number.MAX_VALUE) - (b.expiresAfterMs ?? Number.MAX_VALUE))[0],
    );
    const fileAsks = filedFirst ?? standingOf(theirs, capability).boundary === "ask_first";
    const ms =
      filedFirst?.expiresAfterMs ?? theirs.pawprint.review.expiresAfterMs ?? (fileAsks ? DAY_MS : Infinity);
    if (ownFirst && ms < (ownFirst.expiresAfterMs ?? ours.pawprint.review.expiresAfterMs ?? DAY_MS)) {
      const what = `has reviews that expire after ${formatDuration(ms)}`;
      return yield { what, file_line: filedFirst?.line, own_line: ownFirst.line };
    }
  }
}

function* inputOf(capability: string, ours: Rulebook, theirs: Rulebook): Generator<Difference> {
  const [own, filed] = [ours.declared(capability), theirs.declared(capability)];
  if (demandsAsMuch(own?.input, filed?.input)) return;
  yield { what: "has an input schema that calls must fit too", file_line: filed?.line, own_line: own?.line };
}

function* capsOf(text: Pawprint, file: Pawprint): Generator<Overruled> {
  for (const limit of file.limits) {
    const own = text.limits.find(({ name }) => nameKey(name) === nameKey(limit.name));
    if (own && limitsAsMuch(own, limit)) continue;
    const message = `The agent's file keeps its own limit ${limit.name}, at ${limit.max}.`;
    yield { message, line: own?.line, file_line: limit.line };
  }
  for (const budget of file.budgets.filter(({ hard }) => hard)) {
    const own = text.budgets.find(({ name }) => nameKey(name) === nameKey(budget.name));
    if (own?.hard && own.amount <= budget.amount && own.unit === budget.unit) continue;
    const message = `The agent's file keeps its own budget ${budget.name}, at ${budget.amount}.`;
    yield { message, line: own?.line, file_line: budget.line };
  }
}

function limitsAsMuch(own: Limit, filed: Limit): boolean {
  const isAmong = (some: Written[], all: Written[]): boolean =>
    some.every(({ text }) => all.some((each) => each.text === text));
  const coversAll =
    !own.capabilities || (filed.capabilities && isAmong(filed.capabilities, own.capabilities));
  return (
    Boolean(coversAll) &&
    own.sum?.text === filed.sum?.text &&
    isAmong(own.per, filed.per) &&
    own.max <= filed.max &&
    (own.windowMs ?? Infinity) >= (filed.windowMs ?? Infinity) &&
    (own.countFailed || !filed.countFailed) &&
    !isStricter(filed.then, own.then)
  );
}

function* settingsOf(text: Pawprint, file: Pawprint): Generator<Overruled> {
  if (isStricter(file.default, text.default)) {
    const message = `In the agent's file, a call that no entry matches ${VERDICTS[file.default]}.`;
    yield { message, line: text.defaultLine, file_line: file.defaultLine };
  }
  const mayAsk =
    file.default === "ask_first" || file.boundaries.some(({ boundary }) => boundary === "ask_first");
  const expiry = file.review.expiresAfterMs ?? (mayAsk ? DAY_MS : Infinity);
  if (expiry < (text.review.expiresAfterMs ?? DAY_MS))
    yield { message: `In the agent's file, reviews expire after ${formatDuration(expiry)}.` };
  for (const phrase of file.handoff.when) {
    if (text.handoff.when.some((own) => nameKey(own.text) === nameKey(phrase.text))) continue;
    yield { message: `In the agent's file, the goal "${phrase.text}" needs review.`, file_line: phrase.line };
  }
  if (LEVELS.indexOf(file.protection.level) > LEVELS.indexOf(text.protection.level)) {
    const message = `In the agent's file, the protection level is ${file.protection.level}.`;
    yield { message, line: text.protection.at?.line, file_line: file.protection.at?.line };
  }
}

/** No condition always holds. */
function holdsWhenever(wide: Written | undefined, narrow: Written | undefined): boolean {
  if (!wide || wide.text === narrow?.text) return true;
  return narrow !== undefined && implies(conjunctsOf(astOf(narrow)), conjunctsOf(astOf(wide)));
}
