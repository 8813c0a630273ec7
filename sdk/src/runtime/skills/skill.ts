import type { SkillRun } from "../../core/gate/services.ts";

/** Arguments are whatever the Pawprint's input schema lets through, so a skill declares its own types. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Fields = any;

/** The code of one capability. */
export type SkillFunction = (args: Fields, context: Fields, run: SkillRun) => unknown;

/** What a skill says of itself. `SkillService.cloud` tells the catalog. */
export interface Described {
  description?: string;
  /** A JSON Schema, or a Standard Schema such as Zod's. A call or an edit that doesn't fit it never runs. */
  input?: object;
}

export interface SkillDefinition extends Described {
  run: SkillFunction;
  /** What the application knows and the model can't be trusted to say. If it throws, nothing runs. */
  facts?: (args: Fields, context: Fields) => object | Promise<object>;
  /** Takes back a completed run when its session rolls back. It gets what the skill really ran with. */
  undo?: (args: Fields, context: Fields, done: { actionId: string; result: Fields }) => unknown;
}

type OneOf<Key extends string, Value> = { [Each in Key]: Record<Each, Value> }[Key];

export const NAME_KEYS = ["name", "tool_name", "skill_name"] as const;
export const FUNCTION_KEYS = ["handler", "executor", "run", "call"] as const;

/** A function, or an object that holds it as `run`, `handler`, `executor` or `call`. */
export type SkillLike = SkillFunction | SkillObject;

type SkillObject = OneOf<(typeof FUNCTION_KEYS)[number], SkillFunction> &
  Described &
  Pick<SkillDefinition, "facts" | "undo">;

/** A function with a name, or a skill object with a `name`, `tool_name` or `skill_name`. */
export type NamedSkill = SkillFunction | (SkillObject & OneOf<(typeof NAME_KEYS)[number], string>);

/** Skills by name, or a list of skills that carry their names. */
export type Skills = Record<string, SkillLike> | ReadonlyMap<string, SkillLike> | readonly NamedSkill[];
