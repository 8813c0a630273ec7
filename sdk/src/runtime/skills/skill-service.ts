import type { Runner, Skill, SkillRun } from "../../core/gate/services.ts";
import { nameKey } from "../../core/policy/names.ts";

/** Arguments are whatever the Pawprint's input schema lets through, so a skill declares its own types. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
type Fields = any;

export type SkillFunction = (args: Fields, context: Fields, run: SkillRun) => unknown;

export interface SkillDefinition {
  run: SkillFunction;
  facts?: (args: Fields, context: Fields) => object | Promise<object>;
}

/** The code that runs each capability. */
export class SkillService implements Runner {
  /** @internal */
  readonly executor = "skill";
  readonly #skills = new Map<string, Skill>();

  private constructor() {}

  /** Functions in this process, by capability name. */
  static local(skills: Record<string, SkillFunction | SkillDefinition> = {}): SkillService {
    const service = new SkillService();
    for (const [name, skill] of Object.entries(skills)) {
      const definition = typeof skill === "function" ? { run: skill } : skill;
      if (typeof definition?.run !== "function") {
        throw new TypeError(`The skill ${name} must be a function, or an object with a run function.`);
      }
      if (service.#skills.has(nameKey(name))) throw new TypeError(`Two skills have the name ${name}.`);
      service.#skills.set(nameKey(name), definition);
    }
    return service;
  }

  /** @internal */
  find(capability: string): Skill | undefined {
    return this.#skills.get(nameKey(capability));
  }
}
