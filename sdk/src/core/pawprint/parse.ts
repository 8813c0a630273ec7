import { nameKey } from "../policy/names.ts";
import { isNearly } from "../policy/resemblance.ts";
import { byPosition, PawprintError, problemAt, type Problem } from "./errors.ts";
import { pawprintShape, type PawprintFile } from "./grammar.ts";
import type {
  Boundary,
  BoundaryEntry,
  Budget,
  Capability,
  Limit,
  Pawprint,
  Skill,
  Written,
} from "./pawprint.ts";
import { withoutPrivateValues } from "./private-fields.ts";
import { tryRead, type Notes } from "./shape.ts";
import { suggestFrom } from "./suggest.ts";
import { readTree } from "./tree.ts";

type Boundaries = NonNullable<PawprintFile["boundaries"]>;

/** Reads a Pawprint from YAML or JSON text. Throws a `PawprintError` that lists its problems. */
export function parsePawprint(text: string): Pawprint {
  if (typeof text !== "string") throw new TypeError("parsePawprint takes the Pawprint's text, as a string.");
  const notes: Notes = { problems: [], inert: [] };
  const tree = readTree(text);
  const file = tryRead(pawprintShape(), tree, "Pawprint", notes);
  if (!file || notes.problems.length > 0) throw new PawprintError(notes.problems);

  const problems = findConflicts(file);
  const id = file.id ?? file.metadata?.id;
  if (id === undefined) problems.push(problemAt(file.at, 'The Pawprint has no "id".', "Add id: my-agent."));
  if (id === undefined || problems.length > 0) throw new PawprintError(problems);

  const { metadata, protection, review } = file;
  const skill = toSkill(file.skill);
  return {
    id,
    name: file.name ?? metadata?.name ?? id,
    description: file.description ?? file.summary ?? metadata?.description ?? metadata?.summary,
    role: file.role ?? metadata?.role,
    style: file.style && { tone: file.style.tone, format: file.style.format },
    source: text,
    uploadSource: withoutPrivateValues(text, tree),
    capabilities: toCapabilities(file, skill),
    boundaries: file.boundaries ? toEntries(file.boundaries) : [],
    default: file.default?.value ?? "ask_first",
    defaultLine: file.default?.line,
    handoff: { to: file.handoff?.to, when: file.handoff?.when ?? [] },
    limits: toLimits(file),
    budgets: toBudgets(file),
    review: {
      expiresAfterMs: review?.expires_after,
      escalate: review?.escalate && { afterMs: review.escalate.after, to: review.escalate.to },
    },
    protection: {
      level: protection?.level ?? "standard",
      assets: protection?.assets ?? [],
      handling: protection?.handling ?? "auto",
      at: protection?.at,
    },
    skill,
    redactKeys: file.redact_keys ?? [],
    inert: notes.inert,
  };
}

/** Problems between values that are each well formed. */
function findConflicts(file: PawprintFile): Problem[] {
  const budgets = (file.budget?.limits ?? []).map(({ name }) => name);
  const problems = [
    ...repeats("capability", file.capabilities?.map(({ name }) => name) ?? []),
    ...repeats("limit", file.limits?.map(({ name }) => name) ?? []),
    ...repeats("budget limit", budgets),
  ];
  if (file.id !== undefined && file.metadata?.id !== undefined && file.id !== file.metadata.id) {
    const message = `The id is "${file.id}" at the top and "${file.metadata.id}" under "metadata".`;
    problems.push(problemAt(file.metadata.at, message, "Keep one of them."));
  }
  const names = budgets.map(({ text }) => text);
  for (const { limit } of file.budget?.warning_thresholds ?? []) {
    if (names.some((name) => nameKey(name) === nameKey(limit.text))) continue;
    const suggestion = names.length > 0 ? suggestFrom(limit.text, names) : 'Add it under "limits".';
    problems.push(problemAt(limit, `The budget has no limit named "${limit.text}".`, suggestion));
  }
  return problems;
}

function repeats(what: string, names: Written[]): Problem[] {
  const seen = new Map<string, Written>();
  return names.flatMap((name) => {
    const earlier = seen.get(nameKey(name.text));
    seen.set(nameKey(name.text), earlier ?? name);
    if (!earlier) return [];
    const message = `The ${what} "${name.text}" has the same name as "${earlier.text}" on line ${earlier.line}.`;
    return [problemAt(name, message, "Merge them, or rename one.")];
  });
}

function toSkill(skill: PawprintFile["skill"]): Skill | undefined {
  if (!skill) return undefined;
  return {
    ...skill.at,
    input: skill.input_schema,
    output: skill.output_schema,
    usageNotes: skill.public_usage_notes,
    card: skill.public_skill_card,
    level: skill.protection?.level ?? "open",
    maxCallsPerUserPerDay: skill.protection?.max_calls_per_user_per_day,
  };
}

function toCapabilities({ capabilities = [] }: PawprintFile, shared: Skill | undefined): Capability[] {
  return capabilities.map((capability) => ({
    ...capability.at,
    name: capability.name.text,
    description: capability.description,
    readOnly: capability.read_only ?? false,
    expectsSecrets: capability.expects_secrets ?? false,
    title: capability.title,
    link: capability.link,
    cost: capability.cost,
    input: capability.input ?? capability.skill?.input_schema ?? shared?.input,
    skill: toSkill(capability.skill),
  }));
}

function toEntries(boundaries: Boundaries): BoundaryEntry[] {
  const spellings: [Boundary, Boundaries["ask_first"]][] = [
    ["auto", boundaries.auto],
    ["auto", boundaries.allow],
    ["ask_first", boundaries.ask_first],
    ["ask_first", boundaries.review],
    ["never", boundaries.never],
    ["never", boundaries.block],
  ];
  return spellings
    .flatMap(([boundary, entries = []]) =>
      entries.map((entry) => ({
        ...entry.at,
        boundary,
        capabilities: entry.capability,
        when: entry.when,
        reason: entry.reason,
        approvals: entry.approvals,
        reviewers: entry.reviewers,
        expiresAfterMs: entry.expires_after,
      })),
    )
    .sort(byPosition);
}

function toLimits({ limits = [] }: PawprintFile): Limit[] {
  return limits.map((limit) => ({
    ...limit.at,
    name: limit.name.text,
    capabilities: limit.capability,
    sum: limit.sum,
    per: limit.per ?? [],
    max: limit.max,
    windowMs: limit.window,
    then: limit.then ?? "never",
    countFailed: limit.count_failed ?? true,
  }));
}

function toBudgets({ budget }: PawprintFile): Budget[] {
  return (budget?.limits ?? []).map(({ at, name, amount, unit, enforcement }) => ({
    ...at,
    name: name.text,
    amount,
    unit: unit && isNearly(unit, "count") ? "count" : unit,
    enforcement,
    hard: isNearly(enforcement ?? "", "hard"),
    warnAtPercent: (budget?.warning_thresholds ?? [])
      .filter(({ limit }) => nameKey(limit.text) === nameKey(name.text))
      .map(({ percent }) => percent),
  }));
}
