import type { BoundaryEntry, Capability, Limit, Pawprint, Written } from "../pawprint/pawprint.ts";
import { nameWords } from "../text/words.ts";
import { compileExpression, type Expression, type ResultType } from "./cel/expression.ts";
import type { PawprintOrigin } from "./decision.ts";
import { compileInputSchema, type InputCheck } from "./input-schema.ts";
import { fitsPattern, isWildcard, nameKey, patternParts } from "./names.ts";
import { NearMisses, type NearMiss } from "./near-misses.ts";

/** An entry, and the one of its names that a capability fits. */
export interface Match {
  entry: BoundaryEntry;
  name: Written;
  parts: string[];
}

/** What one Pawprint says about one capability. */
export interface Coverage {
  declared: Capability | undefined;
  /** How the Pawprint spells its name, the declaration first. */
  spellings: string[];
  matches: Match[];
  limits: Limit[];
}

/** One Pawprint, indexed by name. Its expressions and schemas are compiled when a call first needs them. */
export class Rulebook {
  readonly pawprint: Pawprint;
  readonly origin: PawprintOrigin;
  readonly #declared: Map<string, Capability>;
  readonly #named = new Map<string, Match[]>();
  readonly #wildcards: Match[] = [];
  readonly #limits: { limit: Limit; patterns: string[][] | undefined }[];
  readonly #compiled = new Map<unknown, unknown>();
  #nearMisses: NearMisses | undefined;

  constructor(pawprint: Pawprint, origin: PawprintOrigin) {
    this.pawprint = pawprint;
    this.origin = origin;
    this.#declared = new Map(pawprint.capabilities.map((each) => [nameKey(each.name), each]));
    this.#limits = pawprint.limits.map((limit) => ({
      limit,
      patterns: limit.capabilities?.map(({ text }) => patternParts(text)),
    }));
    for (const entry of pawprint.boundaries) {
      for (const name of entry.capabilities) {
        const match = { entry, name, parts: patternParts(name.text) };
        const key = match.parts.join("");
        if (isWildcard(name.text)) this.#wildcards.push(match);
        else if (!this.#named.get(key)?.push(match)) this.#named.set(key, [match]);
      }
    }
  }

  declared(capability: string): Capability | undefined {
    return this.#declared.get(nameKey(capability));
  }

  coverage(capability: string): Coverage {
    const words = nameWords(capability);
    const declared = this.#declared.get(words.join(""));
    const named = this.#named.get(words.join("")) ?? [];
    const own = declared ? nameWords(declared.name) : words;
    // `deletetemp` gets the entries of `delete_temp`, so it must not get around `delete_*`.
    const spellings = [...new Set([declared?.name ?? [], named.map(({ name }) => name.text)].flat())];
    const partings = [words, ...spellings.map(nameWords)];
    const restricts = (parts: string[]): boolean => partings.some((each) => fitsPattern(parts, each));
    const wildcards = this.#wildcards.filter(({ entry, parts }) =>
      entry.boundary === "auto" ? fitsPattern(parts, own) : restricts(parts),
    );
    // An entry counts once, by its most specific name.
    const byEntry = new Map<BoundaryEntry, Match>();
    for (const match of [...named, ...wildcards.sort((a, b) => specificity(b) - specificity(a))]) {
      if (!byEntry.has(match.entry)) byEntry.set(match.entry, match);
    }
    return {
      declared,
      spellings,
      matches: [...byEntry.values()].sort((a, b) => a.entry.line - b.entry.line),
      limits: this.#limits
        .filter(({ patterns }) => patterns?.some(restricts) ?? true)
        .map(({ limit }) => limit),
    };
  }

  /** The rules that were probably meant for this capability, and miss it. */
  nearMisses(capability: string): NearMiss[] {
    return (this.#nearMisses ??= new NearMisses(this)).of(capability);
  }

  expression<R extends ResultType>({ text }: Written, result: R): Expression<R> {
    return this.#once(`${result} ${text}`, () => compileExpression(text, result));
  }

  inputCheck({ input }: Capability): InputCheck | undefined {
    return input && this.#once(input, () => compileInputSchema(input));
  }

  #once<T>(key: unknown, compile: () => T): T {
    if (!this.#compiled.has(key)) this.#compiled.set(key, compile());
    return this.#compiled.get(key) as T;
  }
}

function specificity({ parts }: Match): number {
  return parts.join("").length;
}
