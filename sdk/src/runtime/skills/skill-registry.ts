import type { Skill } from "../../core/gate/services.ts";
import { isWildcard, nameKey } from "../../core/policy/names.ts";
import { inputCheckOf } from "./input-check.ts";
import { describedOf } from "./listing.ts";
import { definitionOf, entriesOf } from "./shapes.ts";
import type { SkillDefinition, SkillLike, Skills } from "./skill.ts";

/** @internal */
export interface Registered {
  name: string;
  skill: SkillDefinition;
  /** The file or the service that it came from. */
  origin: string | undefined;
}

/** Skills by name. Names match as in a Pawprint, whatever their letter case and separators. */
export class SkillRegistry {
  readonly #skills = new Map<string, Registered>();

  constructor(skills: Skills = {}) {
    this.addAll(skills);
  }

  /** Adds a skill, also after a Pawly has begun to use the registry. Throws if the name is taken. */
  register(name: string, skill: SkillLike): this {
    this.add(name, skill);
    return this;
  }

  has(name: string): boolean {
    return this.#skills.has(nameKey(name));
  }

  /** In the order of registration. */
  names(): string[] {
    return this.entries().map(({ name }) => name);
  }

  /** @internal */
  add(name: string, skill: unknown, origin?: string): void {
    if (typeof name !== "string" || isWildcard(name) || !nameKey(name)) {
      throw new TypeError(`A skill's name needs a letter or a digit, and no "*": ${JSON.stringify(name)}.`);
    }
    const described = describedOf(skill);
    const checkInput =
      (skill as Partial<Skill> | undefined)?.checkInput ?? (described.input && inputCheckOf(described.input));
    const entry = { name, skill: { ...definitionOf(name, skill), ...described, checkInput, name }, origin };
    const earlier = this.find(name);
    if (earlier) throw new TypeError(describeClash(earlier, entry));
    this.#skills.set(nameKey(name), entry);
  }

  /** @internal */
  addAll(skills: unknown, origin?: string): this {
    const entries =
      skills instanceof SkillRegistry
        ? skills.entries().map(({ name, skill }) => [name, skill] as const)
        : entriesOf(skills);
    for (const [name, skill] of entries) this.add(name, skill, origin);
    return this;
  }

  /** @internal */
  entries(): Registered[] {
    return [...this.#skills.values()];
  }

  /** @internal */
  find(name: string): Registered | undefined {
    return this.#skills.get(nameKey(name));
  }
}

/** @internal */
export function describeClash(first: Registered, second: Registered): string {
  const [one, other] = [first, second].map(({ name, origin }) => (origin ? `${name} (${origin})` : name));
  return `Two skills have the same name: ${one} and ${other}. Rename or remove one.`;
}
