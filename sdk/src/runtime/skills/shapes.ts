import { FUNCTION_KEYS, NAME_KEYS, type SkillDefinition, type SkillFunction } from "./skill.ts";

/** An object from a user's code, whose shape is yet to be checked. */
export type Loose = Record<string, unknown>;

export function isLoose(value: unknown): value is Loose {
  return typeof value === "object" && value !== null;
}

/** The function under the first of these keys that holds one, bound to its object. */
export function methodOf(
  owner: Loose,
  ...keys: string[]
): ((...parameters: unknown[]) => unknown) | undefined {
  const method = keys.map((key) => owner[key]).find((value) => typeof value === "function");
  return method?.bind(owner);
}

/** The name that a function or a skill object carries. */
export function nameOf(skill: unknown): string | undefined {
  if (typeof skill === "function") return skill.name || undefined;
  if (!isLoose(skill)) return undefined;
  return NAME_KEYS.map((key) => skill[key]).find((name) => typeof name === "string");
}

export function isSkillObject(value: unknown): value is Loose {
  return isLoose(value) && methodOf(value, ...FUNCTION_KEYS) !== undefined;
}

/** Throws a TypeError for what can't be run. */
export function definitionOf(name: string, skill: unknown): SkillDefinition {
  if (typeof skill === "function") return { run: skill as SkillFunction };
  const run = isLoose(skill) && methodOf(skill, ...FUNCTION_KEYS);
  if (!run) {
    throw new TypeError(
      `The skill ${name} must be a function, or an object with a run, handler, executor or call function.`,
    );
  }
  for (const part of ["facts", "undo"]) {
    if (skill[part] !== undefined && typeof skill[part] !== "function")
      throw new TypeError(`The ${part} of the skill ${name} must be a function.`);
  }
  return { run, facts: methodOf(skill, "facts") as SkillDefinition["facts"], undo: methodOf(skill, "undo") };
}

/** Each skill of a map, a list or a lone named object, with its name. */
export function entriesOf(skills: unknown): [name: string, skill: unknown][] {
  if (skills instanceof Map) return [...skills];
  if (Array.isArray(skills)) return skills.map((skill, index) => [requireName(skill, index), skill]);
  if (!isLoose(skills) || skills instanceof Promise) {
    throw new TypeError("Skills must be a map of names to functions, a list or a SkillRegistry.");
  }
  const name = nameOf(skills);
  return name !== undefined && isSkillObject(skills) ? [[name, skills]] : Object.entries(skills);
}

export function requireName(skill: unknown, index: number): string {
  const name = nameOf(skill);
  if (name !== undefined) return name;
  throw new TypeError(`Item ${index + 1} of the list has no name, tool_name or skill_name.`);
}
