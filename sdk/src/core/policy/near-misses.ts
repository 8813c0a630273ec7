import type { BoundaryEntry, Capability, Limit, Written } from "../pawprint/pawprint.ts";
import { isAscii } from "../text/split.ts";
import { escapeUnit } from "../text/visible.ts";
import { nameWords } from "../text/words.ts";
import { capabilitiesIn, misspellingsIn } from "./cel/misspellings.ts";
import { fitsPattern, isBare, isWildcard, nameKey, patternParts } from "./names.ts";
import { resemblanceTo } from "./resemblance.ts";
import type { Coverage, Rulebook } from "./rulebook.ts";

/** A rule that was probably meant to restrict a capability, and doesn't because of how it is spelt. */
export interface NearMiss {
  /** The name or the condition at fault. */
  at: Written;
  /** What it is part of, in short. */
  rule: string;
  /** Names both spellings. */
  message: string;
  fix: string;
  /** The capability, where `at` is a name that should match it. */
  meant?: string;
  /** Set for an entry that doesn't match the capability, whose review requirements would be lost. */
  entry?: BoundaryEntry;
}

/** A name that matches nothing under `capabilities`. */
interface Undeclared {
  name: Written;
  rule: BoundaryEntry | Limit;
  resembles: (capability: string) => boolean;
}

/** Finds the near misses of one Pawprint. They are looked for once for each capability, never for each call. */
export class NearMisses {
  readonly #book: Rulebook;
  readonly #undeclared: Undeclared[];
  /** The keys of the names under `auto`. Whoever lists two names there knows that they are two. */
  readonly #allowed: Set<string>;
  readonly #undeclaredAndNotAllowed: Undeclared[];
  /** Declared with a schema and named by no entry, as when the declaration has the typo. */
  readonly #unusedSchemas: { declared: Capability; resembles: (capability: string) => boolean }[];

  constructor(book: Rulebook) {
    this.#book = book;
    const { boundaries, limits, capabilities } = book.pawprint;
    const rules = [...boundaries.filter(({ boundary }) => boundary !== "auto"), ...limits];
    this.#undeclared = rules.flatMap((rule) =>
      (rule.capabilities ?? [])
        .filter(({ text }) => !isDeclared(book, text))
        .map((name) => ({ name, rule, resembles: resemblanceTo(name.text) })),
    );
    this.#allowed = keysIn(boundaries.filter(({ boundary }) => boundary === "auto"));
    this.#undeclaredAndNotAllowed = this.#undeclared.filter(
      ({ name }) => isWildcard(name.text) || !this.#allowed.has(nameKey(name.text)),
    );
    const named = keysIn(boundaries);
    this.#unusedSchemas = capabilities
      .filter(({ name, input }) => input && !named.has(nameKey(name)))
      .map((declared) => ({ declared, resembles: resemblanceTo(declared.name) }));
  }

  of(capability: string): NearMiss[] {
    const coverage = this.#book.coverage(capability);
    if (coverage.matches.some(({ entry }) => entry.boundary === "never" && !entry.when)) return [];
    // A caller must not get around this by spelling the name another way.
    const spellings = [...new Set([...coverage.spellings, capability])];
    return [
      ...this.#inNames(spellings, coverage),
      ...this.#inConditions(spellings, coverage),
      ...this.#inDeclarations(spellings, coverage),
    ];
  }

  *#inNames(spellings: string[], { matches, limits }: Coverage): Generator<NearMiss> {
    const applying = new Set([...matches.map(({ entry }) => entry), ...limits]);
    const isAllowed = spellings.some((each) => this.#allowed.has(nameKey(each)));
    for (const { name, rule, resembles } of isAllowed ? this.#undeclaredAndNotAllowed : this.#undeclared) {
      const meant = spellings.find(resembles);
      if (meant === undefined || applying.has(rule)) continue;
      applying.add(rule);
      if ("boundary" in rule) {
        const subject = `The ${rule.boundary} entry`;
        yield {
          at: name,
          rule: rule.boundary,
          entry: rule,
          meant,
          ...describeName(subject, name.text, meant),
        };
      } else {
        const label = `limit "${rule.name}"`;
        yield { at: name, rule: label, meant, ...describeName(`The ${label}`, name.text, meant) };
      }
    }
  }

  *#inConditions(spellings: string[], { declared, matches }: Coverage): Generator<NearMiss> {
    for (const { boundary: rule, when } of matches.map(({ entry }) => entry)) {
      if (!when) continue;
      const subject = `A condition under ${rule}`;
      for (const { fault, fix } of misspellingsIn(when.text, declared?.input))
        yield { at: when, rule, message: `${subject} ${fault}.`, fix };

      // Under auto it is the exceptions that restrict.
      const names = capabilitiesIn(when.text, rule === "auto");
      if (names.some((name) => nameKey(name) === nameKey(spellings[0] ?? ""))) continue;
      // There a star is no wildcard, so a pattern names nothing.
      for (const name of names.filter((each) => isWildcard(each) || !this.#book.declared(each))) {
        const meant = spellings.find(resemblanceTo(name));
        if (meant === undefined) continue;
        if (isWildcard(name)) {
          const message = `${subject} compares capability with "${name}", which as text doesn't match "${meant}".`;
          yield { at: when, rule, message, fix: "Move the pattern to the entry's capability." };
        } else yield { at: when, rule, ...describeName(subject, name, meant) };
      }
    }
  }

  *#inDeclarations(spellings: string[], { declared, matches }: Coverage): Generator<NearMiss> {
    if (declared || matches.every(({ name }) => isWildcard(name.text))) return;
    for (const { declared: other, resembles } of this.#unusedSchemas) {
      const meant = spellings.find(resembles);
      if (meant === undefined || this.#book.coverage(other.name).matches.length > 0) continue;
      const message = `The input schema of ${quote(other.name, meant)}, which no entry names, may be meant for "${meant}".`;
      const at = { text: other.name, line: other.line, column: other.column };
      yield { at, rule: "input", message, fix: FIX_NAME };
    }
  }
}

function keysIn(entries: readonly BoundaryEntry[]): Set<string> {
  const names = entries.flatMap((entry) => entry.capabilities.map(({ text }) => text));
  return new Set(names.filter((name) => !isWildcard(name)).map(nameKey));
}

/** Whether a name or a pattern matches anything under `capabilities`. A bare `"*"` can't be misspelt. */
export function isDeclared(book: Rulebook, name: string): boolean {
  if (!isWildcard(name)) return book.declared(name) !== undefined;
  const parts = patternParts(name);
  const fits = (each: Capability): boolean =>
    parts.every((part) => nameKey(each.name).includes(part)) && fitsPattern(parts, nameWords(each.name));
  return isBare(parts) || book.pawprint.capabilities.some(fits);
}

const FIX_NAME = "Correct the name in the Pawprint, or declare both names under capabilities.";
const FIX_PATTERN =
  "Correct the pattern in the Pawprint, or declare a name that it matches under capabilities.";

function describeName(subject: string, written: string, meant: string): Pick<NearMiss, "message" | "fix"> {
  const message = `${subject} names ${quote(written, meant)}, which is not declared and may be meant for ${quote(meant, written)}.`;
  return { message, fix: isWildcard(written) ? FIX_PATTERN : FIX_NAME };
}

/** Two names that look the same on the page are told apart by their escapes. */
function quote(name: string, beside: string): string {
  if (isAscii(name) || !isAscii(beside)) return `"${name}"`;
  return `"${name}" (${name.replace(/[^\0-\x7f]/g, escapeUnit)})`;
}
